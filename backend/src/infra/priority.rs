//! Telling Linux how to share the cores between a thread and its neighbours. Both are hints, whose
//! failure costs only speed. They do nothing on other systems.

#![allow(unsafe_code)]

/// Keeps this thread, when it is woken, from throwing a running one off its core. That one is
/// usually who woke it (a proxy, Redis, another of the node's threads) and has more to send.
pub fn use_batch_scheduling() {
    #[cfg(target_os = "linux")]
    // SAFETY: zeros are a valid `sched_param`, and the call only reads it.
    unsafe {
        use nix::libc::{SCHED_BATCH, pthread_self, pthread_setschedparam};
        pthread_setschedparam(pthread_self(), SCHED_BATCH, &std::mem::zeroed());
    }
}

/// Leaves this thread about a tenth of a core that others want. It cannot be undone.
pub fn lower_priority() {
    #[cfg(target_os = "linux")]
    // SAFETY: the call touches no memory.
    unsafe {
        nix::libc::nice(10);
    }
}
