#!/bin/sh
# Joins a contest server with this bot. Choose this file in the contest's GUI, or run
#     ./start.sh -h HOST -p PORT
# It takes every flag of xml_proxy. For the upload, use: turnwire pack

cd "$(dirname "$0")" || exit
if ! [ bot -nt bot.c ]; then
    cc -O2 -o bot-$$ bot.c -lm && mv bot-$$ bot || exit
fi

# The GUI does not know where turnwire is installed, so that is written down here.
python=@PYTHON@
[ -x "$python" ] || python=python3
exec "$python" -P -m turnwire.gateway.commands.xml_proxy "$@" -- ./bot
