package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"time"

	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
)

const (
	unrelatedNamespace = "unrelated"
	operatorAccount    = "operator"
	operatorUser       = "system:serviceaccount:" + metav1.NamespaceDefault + ":" + operatorAccount
)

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
	err := inParallel(ctx, secrets, func(ctx context.Context, i int) error {
		secret := &corev1.Secret{ObjectMeta: meta(i), Data: map[string][]byte{"value": make([]byte, 2048)}}
		_, err := client.CoreV1().Secrets(unrelatedNamespace).Create(ctx, secret, metav1.CreateOptions{})
		return err
	})
	if err != nil {
		return err
	}
	return inParallel(ctx, pods, func(ctx context.Context, i int) error {
		pod := &corev1.Pod{ObjectMeta: meta(i), Spec: corev1.PodSpec{
			// The real scheduler would spend the whole run failing to place them.
			SchedulerName: "none",
			Containers:    []corev1.Container{{Name: "app", Image: "app"}},
		}}
		_, err := client.CoreV1().Pods(unrelatedNamespace).Create(ctx, pod, metav1.CreateOptions{})
		return err
	})
}

// writeOperatorKubeconfig gives the operator a service account, so that the audit log tells its
// requests apart and the API server's flow control treats it as it would a pod.
func writeOperatorKubeconfig(ctx context.Context, client kubernetes.Interface, admin *rest.Config) (string, error) {
	meta := metav1.ObjectMeta{Name: operatorAccount}
	accounts := client.CoreV1().ServiceAccounts(metav1.NamespaceDefault)
	if _, err := accounts.Create(ctx, &corev1.ServiceAccount{ObjectMeta: meta}, metav1.CreateOptions{}); err != nil {
		return "", err
	}
	binding := &rbacv1.ClusterRoleBinding{
		ObjectMeta: meta,
		RoleRef:    rbacv1.RoleRef{Kind: "ClusterRole", Name: "cluster-admin"},
		Subjects:   []rbacv1.Subject{{Kind: rbacv1.UserKind, Name: operatorUser}},
	}
	if _, err := client.RbacV1().ClusterRoleBindings().Create(ctx, binding, metav1.CreateOptions{}); err != nil {
		return "", err
	}
	request := &authenticationv1.TokenRequest{Spec: authenticationv1.TokenRequestSpec{ExpirationSeconds: new(int64(24 * 60 * 60))}}
	token, err := accounts.CreateToken(ctx, operatorAccount, request, metav1.CreateOptions{})
	if err != nil {
		return "", err
	}

	file, err := os.CreateTemp("", "bench-*.kubeconfig")
	if err != nil {
		return "", err
	}
	defer file.Close()
	return file.Name(), clientcmd.WriteToFile(clientcmdapi.Config{
		Clusters:       map[string]*clientcmdapi.Cluster{"bench": {Server: admin.Host, CertificateAuthorityData: admin.CAData}},
		AuthInfos:      map[string]*clientcmdapi.AuthInfo{"bench": {Token: token.Status.Token}},
		Contexts:       map[string]*clientcmdapi.Context{"bench": {Cluster: "bench", AuthInfo: "bench"}},
		CurrentContext: "bench",
	}, file.Name())
}
