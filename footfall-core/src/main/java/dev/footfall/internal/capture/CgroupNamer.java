package dev.footfall.internal.capture;

import com.carrotsearch.hppc.LongHashSet;
import dev.footfall.internal.linux.CgroupTree;
import dev.footfall.internal.perfdata.CgroupRecord;
import dev.footfall.internal.perfdata.RecordEncoder;
import dev.footfall.internal.tables.RecentMap;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Writes a cgroup's path before its first sample in each file. So a file names no cgroup that it
 * does not need, and none has to be carried over.
 */
final class CgroupNamer {
  private static final int MOST_CGROUPS = 16_384;
  private static final long SEARCH_NANOS = TimeUnit.SECONDS.toNanos(1);

  private final @Nullable CgroupTree tree;
  private final RecordEncoder out;
  private final Map<Long, String> paths = new RecentMap<>(MOST_CGROUPS);
  private final LongHashSet written = new LongHashSet();
  private long lastSearch;

  CgroupNamer(@Nullable CgroupTree tree, RecordEncoder out) {
    this.tree = tree;
    this.out = out;
    search();
  }

  /** The kernel tells of each new cgroup, which may be gone by the time of its samples' turn. */
  void created(CgroupRecord cgroup) {
    paths.put(cgroup.id(), cgroup.path());
  }

  void sampled(long id, int tid) {
    if (written.contains(id)) {
      return;
    }
    if (!paths.containsKey(id) && System.nanoTime() - lastSearch >= SEARCH_NANOS) {
      search();
    }
    String path = paths.get(id);
    if (path == null && tree != null && tid > 0) {
      path = tree.pathOfThread(tid); // from a cgroup namespace, only a part of the tree is seen
    }
    if (path != null) {
      if (written.size() == MOST_CGROUPS) {
        written.clear();
      }
      written.add(id);
      out.cgroup(new CgroupRecord(id, path));
    }
  }

  void beginFile() {
    written.clear();
  }

  private void search() {
    if (tree != null) {
      for (Path directory : CgroupTree.subtree(tree.mountPoint())) {
        paths.put(CgroupTree.idOf(directory), tree.pathOf(directory));
      }
    }
    lastSearch = System.nanoTime();
  }
}
