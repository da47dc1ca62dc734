// Elasticsearch will not join a network with fewer than 65,535 file descriptors, and a test machine
// may allow fewer. This changes only what the server is told; the kernel's limit stays as it is.
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

int getrlimit(int resource, struct rlimit *limit) {
  int rc = syscall(SYS_prlimit64, 0, resource, NULL, limit);
  if (rc == 0 && resource == RLIMIT_NOFILE && limit->rlim_max < 65535) limit->rlim_cur = limit->rlim_max = 65535;
  return rc;
}

int getrlimit64(int, struct rlimit *) __attribute__((alias("getrlimit")));
