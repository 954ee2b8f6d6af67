circuit: guests
state: SELECTING
