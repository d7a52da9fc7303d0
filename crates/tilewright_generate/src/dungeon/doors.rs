use std::collections::VecDeque;

use glam::IVec2;

use crate::plan::{Floor, Plan, STEPS};

/// Opens as little of the floor that was `walled_up` as joins all the rest to `start` again.
pub(super) fn open(floor: &mut Floor, mut walled_up: Plan<bool>, start: IVec2) {
    let mut reached = Plan::<bool>::new(floor.size);
    // For a cell in a wall, the place in `STEPS` of the step that came to it.
    let mut entered_by = Plan::<u8>::new(floor.size);
    // Floor goes to the front, so a wall is entered only once all open ways are known.
    let mut queue = VecDeque::from([start]);
    reached.set(start, true);
    while let Some(mut cell) = queue.pop_front() {
        let mut leads_on = false;
        for (way, next) in (0..).zip(STEPS.map(|step| cell + step)) {
            if floor.get(next) && !reached.get(next) {
                reached.set(next, true);
                queue.push_front(next);
                leads_on = true;
            } else if walled_up.get(next) {
                walled_up.set(next, false);
                entered_by.set(next, way);
                queue.push_back(next);
            }
        }
        while leads_on && !floor.get(cell) {
            floor.set(cell, true);
            reached.set(cell, true);
            cell -= STEPS[usize::from(entered_by.get(cell))];
        }
    }
}
