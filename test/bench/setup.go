package main

import (
	"context"
	"fmt"
	"log"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/kubernetes"

	"github.com/shardwright/shardwright/test/bench/rig"
)

const unrelatedNamespace = "unrelated"

func createNamespaces(ctx context.Context, client kubernetes.Interface) error {
	for _, name := range []string{fleetNamespace, unrelatedNamespace} {
		namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name}}
		if _, err := client.CoreV1().Namespaces().Create(ctx, namespace, metav1.CreateOptions{}); err != nil {
			return err
		}
		// Pods are refused until the namespace has its default account.
		err := wait.PollUntilContextCancel(ctx, 100*time.Millisecond, true, func(ctx context.Context) (bool, error) {
			_, err := client.CoreV1().ServiceAccounts(name).Get(ctx, "default", metav1.GetOptions{})
			return err == nil, nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// createUnrelated adds objects that an operator has no reason to hold in memory.
func createUnrelated(ctx context.Context, client kubernetes.Interface, secrets, pods int) error {
	if secrets+pods > 0 {
		log.Printf("creating %d unrelated Secrets and %d unrelated pods", secrets, pods)
	}
	meta := func(i int) metav1.ObjectMeta {
		return metav1.ObjectMeta{Name: fmt.Sprintf("app-%d", i), Labels: map[string]string{"app": "unrelated"}}
	}
	err := rig.InParallel(ctx, secrets, func(ctx context.Context, i int) error {
		secret := &corev1.Secret{ObjectMeta: meta(i), Data: map[string][]byte{"value": make([]byte, 2048)}}
		_, err := client.CoreV1().Secrets(unrelatedNamespace).Create(ctx, secret, metav1.CreateOptions{})
		return err
	})
	if err != nil {
		return err
	}
	return rig.InParallel(ctx, pods, func(ctx context.Context, i int) error {
		pod := &corev1.Pod{ObjectMeta: meta(i), Spec: corev1.PodSpec{
			// The real scheduler would spend the whole run failing to place them.
			SchedulerName: "none",
			Containers:    []corev1.Container{{Name: "app", Image: "app"}},
		}}
		_, err := client.CoreV1().Pods(unrelatedNamespace).Create(ctx, pod, metav1.CreateOptions{})
		return err
	})
}
