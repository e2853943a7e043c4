package classroom

import "time"

// ExamGrace is how long after the end of a sitting its drafts still take edits,
// so that the keys pressed in the last moment have time to arrive.
const ExamGrace = 2 * time.Second

// ErrInExam refuses whatever is closed to a student in mid-exam.
var ErrInExam = Errorf(InExam, "This is closed to you until your exam has ended.")
