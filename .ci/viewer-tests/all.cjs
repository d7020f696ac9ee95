// All the tests, in one process, so that they share one browser.

require("./page.cjs");
require("./faults.cjs");
require("./live.cjs");
