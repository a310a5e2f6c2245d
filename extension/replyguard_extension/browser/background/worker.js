// The model's own thread, in Firefox.

import { judgeAll } from "./model.js";

onmessage = ({ data }) => judgeAll(data).then((verdicts) => postMessage(verdicts), reportError);
