// Command provisioner gives the sandbox dynamic volumes. Each is a directory, owned by root with
// mode 0755 like a freshly formatted disk, and offered as a local volume so that fsGroup applies.
// Where the class enforces sizes, a tmpfs of the claim's size is mounted on the directory.
package main

import (
	"context"
	"flag"
	"log"
	"time"

	"k8s.io/client-go/informers"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/tools/cache"
	"k8s.io/client-go/tools/clientcmd"
)

const retryInterval = time.Second

func main() {
	kubeconfig := flag.String("kubeconfig", "", "path to a kubeconfig")
	root := flag.String("root", "", "absolute path of the directory that holds the volumes, the same on every node")
	flag.Parse()
	if *root == "" {
		log.Fatal("-root is required")
	}
	if err := run(context.Background(), *kubeconfig, *root); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, kubeconfig, root string) error {
	config, err := clientcmd.BuildConfigFromFlags("", kubeconfig)
	if err != nil {
		return err
	}
	config.QPS = -1
	client, err := kubernetes.NewForConfig(config)
	if err != nil {
		return err
	}

	changed := make(chan struct{}, 1)
	notify := func(any) {
		select {
		case changed <- struct{}{}:
		default:
		}
	}
	handler := cache.ResourceEventHandlerFuncs{AddFunc: notify, UpdateFunc: func(_, obj any) { notify(obj) }}
	factory := informers.NewSharedInformerFactory(client, 0)
	claims, volumes := factory.Core().V1().PersistentVolumeClaims(), factory.Core().V1().PersistentVolumes()
	for _, informer := range []cache.SharedIndexInformer{claims.Informer(), volumes.Informer()} {
		if _, err := informer.AddEventHandler(handler); err != nil {
			return err
		}
	}
	factory.Start(ctx.Done())
	factory.WaitForCacheSync(ctx.Done())

	p := provisioner{client: client, claims: claims.Lister(), volumes: volumes.Lister(), root: root}
	for range changed {
		if err := p.sync(ctx); err != nil {
			log.Print(err)
			time.AfterFunc(retryInterval, func() { notify(nil) })
		}
	}
	return nil
}
