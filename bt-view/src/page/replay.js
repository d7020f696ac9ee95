// Starts the page of a recording.

receive(JSON.parse(byId("data").textContent));
showMoment(address.read());
