//! The same controller as a state machine written for size: one phase, and 32-bit times that wrap.

use crate::Controller;
use crate::hardware::{Hardware, Input, Output};

const MILLISECOND: u32 = 1_000;
const SECOND: u32 = 1_000 * MILLISECOND;
const HOUR: u32 = 3_600 * SECOND;

#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
enum Phase {
    #[default]
    Boot,
    Idle,
    Drying,
    LowBattery,
    Opening,
    Pumping,
    Resting,
    Fault,
    Clearing,
}

#[derive(Default)]
pub struct HandController {
    phase: Phase,
    attempts_left: u8,
    first_reading: u16,
    /// When the phase ends.
    deadline: u32,
    next_blink: u32,
    next_beat: u32,
    last_watered: u32,
    locked_out: bool,
}

fn is_due(deadline: u32, now: u32) -> bool {
    now.wrapping_sub(deadline).cast_signed() >= 0
}

fn shut_off(hardware: &mut impl Hardware) {
    hardware.set(Output::Motor, false);
    hardware.set(Output::Valve, false);
}

impl HandController {
    pub const fn new() -> Self {
        Self {
            phase: Phase::Boot,
            attempts_left: 0,
            first_reading: 0,
            deadline: 0,
            next_blink: 0,
            next_beat: 0,
            last_watered: 0,
            locked_out: false,
        }
    }

    /// Enters a phase that lasts for `time`, and gives that time.
    fn enter(&mut self, phase: Phase, time: u32, now: u32) -> u32 {
        (self.phase, self.deadline) = (phase, now.wrapping_add(time));
        time
    }

    /// Leaves any phase but a fault. Watering locks itself out however it ends.
    fn stop(&mut self, next: Phase, now: u32, hardware: &mut impl Hardware) {
        if self.phase >= Phase::Opening {
            shut_off(hardware);
            (self.locked_out, self.last_watered) = (true, now);
        }
        self.phase = next;
    }

    fn fault(&mut self, now: u32, hardware: &mut impl Hardware) -> u32 {
        let mut sleep = u32::MAX;
        if !hardware.is_high(Input::Button) {
            self.phase = Phase::Fault;
        } else if self.phase == Phase::Fault {
            sleep = self.enter(Phase::Clearing, 2 * SECOND, now);
        } else if is_due(self.deadline, now) {
            hardware.set(Output::Alarm, false);
            self.phase = Phase::Idle;
            return 0;
        } else {
            sleep = self.deadline.wrapping_sub(now);
        }
        if is_due(self.next_blink, now) {
            self.next_blink = now.wrapping_add(250 * MILLISECOND);
            hardware.toggle(Output::Alarm);
        }
        sleep.min(self.next_blink.wrapping_sub(now))
    }

    fn work(&mut self, now: u32, hardware: &mut impl Hardware) -> u32 {
        let millivolts = hardware.battery_millivolts();
        if millivolts < 3300 {
            self.stop(Phase::LowBattery, now, hardware);
        }
        let due = is_due(self.deadline, now);
        match self.phase {
            Phase::LowBattery if millivolts <= 3500 => return u32::MAX,
            Phase::Idle | Phase::Drying if !hardware.is_high(Input::DrySoil) => {
                self.phase = Phase::Idle;
                return u32::MAX;
            }
            Phase::Idle => return self.enter(Phase::Drying, 500 * MILLISECOND, now),
            Phase::Drying | Phase::Opening | Phase::Resting if !due => return self.deadline.wrapping_sub(now),
            Phase::Drying if self.locked_out => {}
            Phase::Drying | Phase::Resting => {
                self.attempts_left = if self.phase == Phase::Drying { 2 } else { self.attempts_left - 1 };
                hardware.set(Output::Valve, true);
                return self.enter(Phase::Opening, 200 * MILLISECOND, now);
            }
            Phase::Opening => {
                self.first_reading = hardware.millilitres();
                hardware.set(Output::Motor, true);
                self.enter(Phase::Pumping, 30 * SECOND, now);
                return 0;
            }
            Phase::Pumping if due && self.attempts_left > 0 => {
                shut_off(hardware);
                return self.enter(Phase::Resting, 5 * SECOND, now);
            }
            Phase::Pumping if !due && hardware.millilitres().wrapping_sub(self.first_reading) < 250 => return 0,
            _ => {}
        }
        self.stop(Phase::Idle, now, hardware);
        0
    }
}

impl Controller for HandController {
    fn step(&mut self, now: u32, hardware: &mut impl Hardware) -> u32 {
        if self.phase == Phase::Boot {
            (self.phase, self.next_beat) = (Phase::Idle, now);
        }
        // The heartbeat brings us here long before the counter comes round again.
        self.locked_out &= now.wrapping_sub(self.last_watered) < HOUR;
        if self.phase < Phase::Fault && hardware.is_high(Input::OverCurrent) {
            self.stop(Phase::Fault, now, hardware);
            self.next_blink = now;
        }
        let sleep = if self.phase >= Phase::Fault { self.fault(now, hardware) } else { self.work(now, hardware) };
        if is_due(self.next_beat, now) {
            self.next_beat = now.wrapping_add(SECOND);
            hardware.toggle(Output::Heartbeat);
        }
        sleep.min(self.next_beat.wrapping_sub(now))
    }
}
