<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-cluster-explorer-session">
    <comment>Cluster Explorer session</comment>
    <icon name="cluster-explorer"/>
    <glob pattern="*.cxs"/>
  </mime-type>
</mime-info>
