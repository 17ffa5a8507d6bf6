// @ts-check
// Sends the reader of a page that has moved on to where its link leads, with the finding that the address names.
"use strict";

location.replace(document.links[0].href + location.hash);
