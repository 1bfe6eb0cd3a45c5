package channel

import (
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"time"
)

// A statusError is a receiver's answer that it did not take an alert.
type statusError struct {
	origin string
	status int
	// retryAfter is how long the receiver wants to be left alone, or 0.
	retryAfter time.Duration
}

func newStatusError(origin string, response *http.Response) *statusError {
	return &statusError{origin: origin, status: response.StatusCode, retryAfter: pauseAskedBy(response)}
}

func (e *statusError) Error() string {
	return fmt.Sprintf("%s answers HTTP %d", e.origin, e.status)
}

// IsRefusal reports whether the receiver turned the alert down for good, and was not just busy or broken.
func IsRefusal(err error) bool {
	e, ok := errors.AsType[*statusError](err)
	if !ok || e.status == http.StatusRequestTimeout || e.status == http.StatusTooManyRequests {
		return false
	}
	return e.status >= 400 && e.status < 500
}

// RetryAfter returns how long a busy receiver wants to be left alone, or 0 if it did not say so.
func RetryAfter(err error) time.Duration {
	if e, ok := errors.AsType[*statusError](err); ok {
		return e.retryAfter
	}
	return 0
}

// pauseAskedBy reads Retry-After. A pause is at least a second, so that no receiver is flooded.
func pauseAskedBy(response *http.Response) time.Duration {
	value := response.Header.Get("Retry-After")
	// A number past 31 bits could overflow a Duration, and is read as the largest that fits.
	if seconds, err := strconv.ParseUint(value, 10, 31); err == nil || errors.Is(err, strconv.ErrRange) {
		return max(time.Duration(seconds)*time.Second, time.Second)
	}
	if date, err := http.ParseTime(value); err == nil {
		return max(date.Sub(receiversTime(response)), time.Second)
	}
	if response.StatusCode == http.StatusTooManyRequests {
		return time.Second
	}
	return 0
}

// receiversTime is the clock that a date in a response goes by, which may differ from ours.
func receiversTime(response *http.Response) time.Time {
	if date, err := http.ParseTime(response.Header.Get("Date")); err == nil {
		return date
	}
	return time.Now()
}
