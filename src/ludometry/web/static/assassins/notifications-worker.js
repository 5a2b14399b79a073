// Shows a game's notifications, and opens its page at a tap. It keeps nothing.

self.addEventListener("install", () => self.skipWaiting());

self.addEventListener("push", (push) => {
  const { title, text, page } = push.data.json();
  const options = { body: text, data: page, icon: "/assassins/icon-192.png" };
  push.waitUntil(self.registration.showNotification(title, options));
});

async function show(page) {
  const wanted = new URL(page, location.href).href;
  const windows = await clients.matchAll({ type: "window", includeUncontrolled: true });
  const open = windows.find((each) => each.url.split("#")[0] === wanted);
  await (open ? open.focus() : clients.openWindow(wanted));
}

self.addEventListener("notificationclick", (click) => {
  click.notification.close();
  click.waitUntil(show(click.notification.data));
});
