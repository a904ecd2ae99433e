// Starts the client that a game brings with it.

import { byId, capital, setTitle, socketUrl } from "./page.js";

const { game } = await (await fetch("/client.json")).json();
setTitle(capital(game));
const { start } = await import(`/games/${encodeURIComponent(game)}/client.js`);
start(byId("client"), socketUrl());
