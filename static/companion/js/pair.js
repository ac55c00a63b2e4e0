import { startClock } from "./clock.js";
import { wipeOutboxes } from "./outbox.js";

// A tablet revoked while it was offline may still hold unsent words.
wipeOutboxes();
startClock();
