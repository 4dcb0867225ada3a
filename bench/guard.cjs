// The network guard for the peer that runs on Node.js.
const net = require("net");
const connect = net.Socket.prototype.connect;
net.Socket.prototype.connect = function (...given) {
  const options = Array.isArray(given[0]) ? given[0][0] : given[0];
  const host = typeof options === "object" ? options.host : given[1];
  if (typeof host === "string" && !["127.0.0.1", "localhost"].includes(host)) {
    console.error(`connection to ${host}: only loopback may be reached`);
    process.exit(70);
  }
  return connect.apply(this, given);
};
