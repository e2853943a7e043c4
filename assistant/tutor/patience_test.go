package tutor

import (
	"context"
	"log/slog"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"sparkler/classroom/errand"
	"sparkler/vmm"
)

func TestAnAnswerIsGivenUpAfterFiveMinutes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		crew, began, ended := errand.NewCrew(slog.Default()), time.Now(), make(chan string)
		defer crew.Close()
		_, err := crew.Go(patience, func(ctx context.Context) error {
			<-ctx.Done()
			return ctx.Err()
		}, func(failure string) { ended <- failure })
		if err != nil {
			t.Fatal(err)
		}
		failure := <-ended
		if took := time.Since(began); !strings.Contains(failure, "5 minutes") || took != vmm.Scale(5*time.Minute) {
			t.Errorf("got %q after %v, want it given up after 5 minutes", failure, took)
		}
	})
}
