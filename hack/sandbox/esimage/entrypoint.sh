#!/bin/bash
# Stands in for the official image's docker-entrypoint.sh.
[[ $1 == eswrapper ]] || exec "$@"
umask 0002
((UID)) || exec setpriv --reuid 1000 --regid 0 --clear-groups /usr/share/elasticsearch/bin/elasticsearch
exec /usr/share/elasticsearch/bin/elasticsearch
