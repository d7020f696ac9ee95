//! The doser as a state machine written for size, in the manner of [the pump's twin](crate::hand).

use crate::Controller;
use crate::hardware::{Hardware, Input, Output};

const MILLISECOND: u32 = 1_000;
const SECOND: u32 = 1_000 * MILLISECOND;

#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
enum Phase {
    #[default]
    Boot,
    LampOn,
    LampOff,
    Fault,
    LowBattery,
    Idle,
    Drying,
    Opening,
    Resting,
    Soaking,
    Reopening,
    Draining,
    HammerOpen,
    HammerShut,
    Warning,
    Priming,
    Dosing,
    Flushing,
}

#[derive(Default)]
pub struct HandDoser {
    phase: Phase,
    rounds_left: u8,
    first_reading: u16,
    is_pressed: bool,
    locked_out: bool,
    /// When the phase ends.
    deadline: u32,
    press_ends: u32,
    next_blink: u32,
    next_beat: u32,
    lock_out_ends: u32,
}

fn is_due(deadline: u32, now: u32) -> bool {
    now.wrapping_sub(deadline).cast_signed() >= 0
}

fn time_left(deadline: u32, now: u32) -> u32 {
    deadline.wrapping_sub(now).cast_signed().max(0).cast_unsigned()
}

impl HandDoser {
    pub const fn new() -> Self {
        Self {
            phase: Phase::Boot,
            rounds_left: 0,
            first_reading: 0,
            is_pressed: false,
            locked_out: false,
            deadline: 0,
            press_ends: 0,
            next_blink: 0,
            next_beat: 0,
            lock_out_ends: 0,
        }
    }

    /// Leaves any phase. A run locks itself out however it ends.
    fn stop(&mut self, next: Phase, now: u32, hardware: &mut impl Hardware) {
        hardware.set(Output::Motor, false);
        hardware.set(Output::Alarm, false);
        hardware.set(Output::Valve, false);
        if self.phase >= Phase::Opening {
            (self.locked_out, self.lock_out_ends) = (true, now.wrapping_add(1_800 * SECOND));
        }
        (self.phase, self.is_pressed, self.next_blink) = (next, false, now);
    }

    /// The time until the button has been held for `time`.
    fn press_left(&mut self, time: u32, now: u32, hardware: &mut impl Hardware) -> u32 {
        if !self.is_pressed {
            self.press_ends = now.wrapping_add(time);
        }
        self.is_pressed = hardware.is_high(Input::Button);
        if self.is_pressed { time_left(self.press_ends, now) } else { u32::MAX }
    }

    /// Flashes the alarm, and gives the time until its next change.
    fn blink(&mut self, period: u32, now: u32, hardware: &mut impl Hardware) -> u32 {
        if is_due(self.next_blink, now) {
            self.next_blink = now.wrapping_add(period);
            hardware.toggle(Output::Alarm);
        }
        self.next_blink.wrapping_sub(now)
    }

    /// Enters a phase, with the outputs that it has, and gives the time to sleep.
    fn enter(&mut self, phase: Phase, time: u32, now: u32, hardware: &mut impl Hardware) -> u32 {
        (self.phase, self.deadline) = (phase, now.wrapping_add(time));
        match phase {
            Phase::LampOn | Phase::LampOff => hardware.set(Output::Alarm, phase == Phase::LampOn),
            Phase::Opening | Phase::Reopening | Phase::HammerOpen => hardware.set(Output::Valve, true),
            Phase::Soaking | Phase::HammerShut => hardware.set(Output::Valve, false),
            Phase::Priming | Phase::Dosing | Phase::Flushing => {
                self.first_reading = hardware.millilitres();
                hardware.set(Output::Motor, true);
                return 0;
            }
            _ => {}
        }
        time
    }

    /// Uses up a round, and says whether another is left.
    fn has_another_round(&mut self) -> bool {
        self.rounds_left -= 1;
        self.rounds_left > 0
    }

    /// Ends a phase that pumps or waits, if it is over.
    fn advance(&mut self, now: u32, hardware: &mut impl Hardware) -> Option<u32> {
        let due = is_due(self.deadline, now);
        if self.phase >= Phase::Priming {
            let wanted = match self.phase {
                Phase::Priming => 20,
                Phase::Dosing => 100,
                _ => 30,
            };
            if !due && hardware.millilitres().wrapping_sub(self.first_reading) < wanted {
                return Some(0);
            }
            hardware.set(Output::Motor, false);
        } else if !due {
            return Some(self.deadline.wrapping_sub(now));
        }
        let (next, time) = match self.phase {
            Phase::LampOn => (Phase::LampOff, 100 * MILLISECOND),
            Phase::Opening => (Phase::Priming, 2 * SECOND),
            Phase::Priming if due => (Phase::Resting, SECOND),
            Phase::Priming => {
                self.rounds_left = 3;
                (Phase::Dosing, 20 * SECOND)
            }
            Phase::Dosing if !due => (Phase::Soaking, 60 * SECOND),
            Phase::Soaking => (Phase::Reopening, 200 * MILLISECOND),
            Phase::Flushing if !due => (Phase::Draining, 2 * SECOND),
            Phase::HammerOpen => (Phase::HammerShut, 300 * MILLISECOND),
            Phase::Draining => return None,
            phase => match (phase, self.has_another_round()) {
                (Phase::LampOff, true) => (Phase::LampOn, 100 * MILLISECOND),
                (Phase::LampOff, false) => return None,
                (Phase::Resting, true) => (Phase::Priming, 2 * SECOND),
                (Phase::Reopening, true) => (Phase::Dosing, 20 * SECOND),
                (Phase::Reopening, false) => {
                    self.rounds_left = 1;
                    (Phase::Flushing, 5 * SECOND)
                }
                (Phase::HammerShut, true) => (Phase::HammerOpen, 300 * MILLISECOND),
                (Phase::HammerShut, false) => {
                    (self.is_pressed, self.next_blink) = (false, now);
                    (Phase::Warning, 10 * SECOND)
                }
                _ => {
                    self.rounds_left = 5;
                    (Phase::HammerOpen, 300 * MILLISECOND)
                }
            },
        };
        Some(self.enter(next, time, now, hardware))
    }

    fn idle(&mut self, now: u32, hardware: &mut impl Hardware) -> Option<u32> {
        let mut sleep = u32::MAX;
        if !hardware.is_high(Input::DrySoil) {
            self.phase = Phase::Idle;
        } else if self.phase == Phase::Idle {
            sleep = self.enter(Phase::Drying, 500 * MILLISECOND, now, hardware);
        } else {
            sleep = time_left(self.deadline, now);
        }
        sleep = sleep.min(self.press_left(SECOND, now, hardware));
        if sleep > 0 {
            return Some(sleep);
        }
        self.rounds_left = 3;
        (!self.locked_out).then(|| self.enter(Phase::Opening, 200 * MILLISECOND, now, hardware))
    }

    /// Gives the time to sleep, or `None` to start again from idle.
    fn work(&mut self, now: u32, hardware: &mut impl Hardware) -> Option<u32> {
        if self.phase <= Phase::LampOff {
            if let Some(sleep) = self.advance(now, hardware) {
                return Some(sleep);
            }
            self.phase = Phase::Idle;
        }
        let millivolts = hardware.battery_millivolts();
        if self.phase > Phase::Fault && hardware.is_high(Input::OverCurrent) {
            self.stop(Phase::Fault, now, hardware);
        } else if self.phase > Phase::LowBattery && millivolts < 3300 {
            self.stop(Phase::LowBattery, now, hardware);
        }
        let (sleep, period) = match self.phase {
            Phase::Fault => (self.press_left(2 * SECOND, now, hardware), 250 * MILLISECOND),
            Phase::LowBattery => (if millivolts > 3500 { 0 } else { u32::MAX }, 2 * SECOND),
            Phase::Idle | Phase::Drying => return self.idle(now, hardware),
            _ => {
                let left = if self.phase == Phase::Warning {
                    time_left(self.deadline, now)
                } else {
                    self.advance(now, hardware)?
                };
                if self.phase != Phase::Warning {
                    return Some(left);
                }
                (left.min(self.press_left(100 * MILLISECOND, now, hardware)), 500 * MILLISECOND)
            }
        };
        (sleep > 0).then(|| sleep.min(self.blink(period, now, hardware)))
    }
}

impl Controller for HandDoser {
    fn step(&mut self, now: u32, hardware: &mut impl Hardware) -> u32 {
        if self.phase == Phase::Boot {
            (self.rounds_left, self.next_beat) = (3, now);
            self.enter(Phase::LampOn, 100 * MILLISECOND, now, hardware);
        }
        // The heartbeat brings us here long before the counter comes round again.
        self.locked_out &= !is_due(self.lock_out_ends, now);
        let sleep = self.work(now, hardware).unwrap_or_else(|| {
            self.stop(Phase::Idle, now, hardware);
            0
        });
        if is_due(self.next_beat, now) {
            self.next_beat = now.wrapping_add(SECOND);
            hardware.toggle(Output::Heartbeat);
        }
        sleep.min(self.next_beat.wrapping_sub(now))
    }
}
