//! The processor time that a check takes. Unlike the clock, it hardly depends on what runs beside it.

/// User and system seconds of this process, and of all its descendants that have been waited for.
#[cfg(unix)]
pub fn processor_seconds() -> Option<f64> {
    use nix::sys::resource::{UsageWho, getrusage};
    use nix::sys::time::TimeValLike;

    let seconds = |who| {
        let usage = getrusage(who).ok()?;
        Some((usage.user_time() + usage.system_time()).num_milliseconds() as f64 / 1000.0)
    };
    Some(seconds(UsageWho::RUSAGE_SELF)? + seconds(UsageWho::RUSAGE_CHILDREN)?)
}

#[cfg(not(unix))]
pub fn processor_seconds() -> Option<f64> {
    None
}
