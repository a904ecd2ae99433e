"""Writing and reading recordings (`specs/recording.md`), and opening the files that users bring."""

VERSION = 1
