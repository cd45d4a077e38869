mod changes;
mod identity;
mod scene;
mod stored;
mod watcher;
