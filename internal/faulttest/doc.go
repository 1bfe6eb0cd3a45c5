// Package faulttest holds only tests. They run ssx as a whole process while things
// go wrong: kills, full disks, closed pipes, other runs, input at the limits, too
// little memory, and files that were saved another way.
package faulttest
