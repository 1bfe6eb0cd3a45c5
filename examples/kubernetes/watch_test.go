// This is a module of its own, to keep Kubernetes out of ssx's dependencies.
package kubernetes

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	batch "k8s.io/api/batch/v1"
	core "k8s.io/api/core/v1"
	"sigs.k8s.io/json"
	"sigs.k8s.io/yaml"
)

func TestManifestsFitTheAPI(t *testing.T) {
	data, err := os.ReadFile("watch.yaml")
	if err != nil {
		t.Fatal(err)
	}
	var claim core.PersistentVolumeClaim
	var cron batch.CronJob
	for i, document := range strings.Split(string(data), "---\n") {
		text, err := yaml.YAMLToJSONStrict([]byte(document))
		if err != nil {
			t.Fatal(err)
		}
		if unknown, err := json.UnmarshalStrict(text, []any{&claim, &cron}[i]); err != nil || unknown != nil {
			t.Fatal(unknown, err)
		}
	}
	job := cron.Spec.JobTemplate.Spec
	pod := job.Template.Spec
	if *job.CompletionMode != batch.IndexedCompletion || !slices.Contains(pod.Containers[0].Args, fmt.Sprint("--shard=$(SHARD)/", *job.Completions)) {
		t.Error("the jobs do not cover the shards")
	}
	if pod.Volumes[0].PersistentVolumeClaim.ClaimName != claim.Name {
		t.Error("the state is not kept")
	}
}
