//! The sandbox for scripts, and the agents that write them.
