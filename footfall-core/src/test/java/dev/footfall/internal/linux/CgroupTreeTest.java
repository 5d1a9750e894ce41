package dev.footfall.internal.linux;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.footfall.FootfallException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CgroupTreeTest {
  private static final String UNIFIED =
      "30 25 0:26 / /mnt/all\\040groups rw shared:4 - cgroup2 cgroup2 rw,nsdelegate\n";

  @TempDir Path directory;

  @Test
  void perfEventsGoByTheirOwnControllerIfItIsMounted() {
    String memory = "31 25 0:27 / /sys/fs/cgroup/memory rw - cgroup cgroup rw,memory\n";
    String own = "32 25 0:28 /pod /sys/fs/cgroup/perf_event rw - cgroup cgroup rw,perf_event";

    assertThat(CgroupTree.among(memory)).isNull();
    assertThat(CgroupTree.among(memory + UNIFIED))
        .isEqualTo(new CgroupTree(Path.of("/mnt/all groups"), "/", true));
    assertThat(CgroupTree.among(UNIFIED + memory + own))
        .isEqualTo(new CgroupTree(Path.of("/sys/fs/cgroup/perf_event"), "/pod", false));
  }

  @Test
  void aCgroupIsKnownByItsPathOrItsDirectory() throws IOException {
    Path web = Files.createDirectories(directory.resolve("apps/web"));
    CgroupTree tree = new CgroupTree(directory, "/pod", true);

    assertThat(List.of("apps/web", "/apps/web/", "/pod/apps/web", web.toString()))
        .allSatisfy(name -> assertThat(tree.directoryOf(name)).isEqualTo(web));
    assertThat(tree.pathOf(web)).isEqualTo("/pod/apps/web");
    assertThat(tree.pathOf(tree.directoryOf("/"))).isEqualTo("/pod");
    assertThatThrownBy(() -> tree.directoryOf("apps/wbe"))
        .isInstanceOf(FootfallException.class)
        .hasMessageContaining("'apps/wbe'");
  }
}
