//! The attacker as a state machine. It knows which leaves cannot fail, and needs no state between two attacks.

use bt_core::Status::Running;

use super::{Attacker, attack, move_to, next_target, too_far};

#[derive(Default)]
pub enum HandWritten {
    #[default]
    Idle,
    Moving,
    Attacking {
        left: u8,
        swing: u8,
    },
}

impl HandWritten {
    #[inline]
    pub fn place(&self) -> usize {
        match self {
            Self::Idle => 0,
            Self::Moving => 1,
            Self::Attacking { .. } => 2,
        }
    }

    #[inline]
    pub fn tick(&mut self, me: &mut Attacker) {
        match self {
            Self::Attacking { left, swing } => {
                if attack(swing, &mut me.hits) != Running {
                    *swing = 0;
                    *left -= 1;
                    if *left == 0 {
                        *self = Self::Idle;
                    }
                }
            }
            Self::Moving => self.approach(me),
            Self::Idle if too_far(me.pos, me.target, me.reach) => {
                *self = Self::Moving;
                self.approach(me);
            }
            Self::Idle => {
                next_target(&mut me.target, &mut me.targets);
            }
        }
    }

    #[inline(always)]
    fn approach(&mut self, me: &mut Attacker) {
        if move_to(me.target, me.speed, me.reach, &mut me.pos) != Running {
            // No attack ends on its first tick.
            let mut swing = 0;
            attack(&mut swing, &mut me.hits);
            *self = Self::Attacking { left: 3, swing };
        }
    }
}
