package dev.footfall.cli;

import static dev.footfall.cli.CgroupReportTest.perfsSamplesByCgroup;
import static dev.footfall.cli.CgroupReportTest.samplesBy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.footfall.testing.Project;
import dev.footfall.testing.Run;
import dev.footfall.testing.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/**
 * Records whole machines and cgroups, which only a guest may be. Its programs are frozen but while
 * a recording's command runs, so the kernel accounts for the very time that is sampled.
 */
@EnabledIfSystemProperty(named = "footfall.guest", matches = "all")
class MachineGuestTest {
  private static final String CONTAINER = "0123456789abcdef".repeat(4);
  private static final String JAVA = "/apps/docker-" + CONTAINER + ".scope";
  private static final String PYTHON = "/apps/scripts/python";
  private static final String NATIVE = "/apps/native";
  private static final Map<String, String> STACKS =
      Map.of(
          JAVA, ".*;Busy\\.main.*",
          PYTHON, ".*;py::python_root[^;]*;(.*;)?py::python_leaf.*",
          NATIVE, "app;.*;main;native_work.*");

  @TempDir static Path directory;
  private static Guest guest;
  private static Run beforeAnyController;

  @BeforeAll
  static void startContainers() throws IOException {
    guest = Guest.boot(Guest.Machine.X86_64, directory);
    beforeAnyController = guest.attempt("mkdir /sys/fs/cgroup/apps; footfall record -G apps -d 1");
    guest.compile("-O2 -DWORK=native_work", "machine/busy.c", "native");
    guest.compile("-O2 -DWORK=brief_work", "machine/busy.c", "brief");
    guest.compile("-O2", "machine/bpf.c", "bpf");
    for (String name : List.of("contain.sh", "busy.py", "Busy.java")) {
      Files.copy(Project.fixture("machine/" + name), directory.resolve(name));
    }
    ToolProvider.getSystemJavaCompiler().run(null, null, null, directory + "/Busy.java");
    guest.output(
        """
        echo +pids >/sys/fs/cgroup/cgroup.subtree_control
        cp native brief bpf busy.py Busy.class contain.sh /root
        cat /proc/kallsyms >kallsyms
        cd /root
        sh contain.sh %s $JAVA_HOME/ jdk /srv/jdk/bin/java -cp /root Busy >java.out 2>&1 &
        sh contain.sh %s /usr/bin/python3 python3 /srv/python3 busy.py >python.out 2>&1 &
        until [ -s java.out ] && [ -s python.out ]; do sleep 1; done
        sh contain.sh %s native app /srv/app >/dev/null 2>&1 &
        sleep 3
        echo 1 >/sys/fs/cgroup/apps/cgroup.freeze
        """
            .formatted(JAVA, PYTHON, NATIVE));
  }

  @AfterAll
  static void shutDown() {
    if (guest != null) {
      guest.close();
    }
  }

  @Test
  void namesEachContainersProgramInTheShareThatTheKernelCharged() throws IOException {
    String usage =
        "for it in %s %s %s; do sed -n 's/usage_usec //p' /sys/fs/cgroup$it/cpu.stat; done\n"
            .formatted(JAVA, PYTHON, NATIVE);

    Run run = record("-a -o all.data", usage + thawed("sleep 45") + usage);

    List<Long> charged = run.out().lines().map(Long::valueOf).toList();
    double allCharged = sum(charged.subList(3, 6)) - sum(charged.subList(0, 3));
    Map<String, Long> samples = samplesBy("cgroup", input("all.data"), "--cgroup", "apps");
    List<String> cgroups = List.of(JAVA, PYTHON, NATIVE);
    assertThat(samples).containsOnlyKeys(cgroups);
    for (int i = 0; i < cgroups.size(); i++) {
      String cgroup = cgroups.get(i);
      assertThat((double) samples.get(cgroup) / sum(samples.values()))
          .as(cgroup)
          .isCloseTo((charged.get(3 + i) - charged.get(i)) / allCharged, within(0.03));
      assertThat(shareOf(STACKS.get(cgroup), "all.data", cgroup)).as(cgroup).isGreaterThan(0.85);
    }
    assertThat(samplesBy("container", input("all.data")))
        .containsEntry(CONTAINER.substring(0, 12), samples.get(JAVA));
    assertThat(perfsSamplesByCgroup(directory.resolve("all.data"))).containsAllEntriesOf(samples);
  }

  @Test
  void aCgroupGivesOnlyItsOwnAlsoThoseMovedInAndEachFileStandsAlone() throws IOException {
    record(
        "-G apps/scripts --switch-output 10s -o part",
        """
        cp brief mover
        ./mover >/dev/null 2>&1 & mover=$!
        sleep 1
        mkdir /sys/fs/cgroup/apps/scripts/later
        echo $mover >/sys/fs/cgroup/apps/scripts/later/cgroup.procs
        """
            + thawed("sleep 40"));
    // Only now, as a recorder under emulation may be many seconds behind.
    guest.output("echo 1 >/sys/fs/cgroup/apps/scripts/later/cgroup.kill");

    List<String> parts;
    try (Stream<Path> files = Files.list(directory)) {
      parts =
          files
              .map(file -> file.getFileName().toString())
              .filter(name -> name.matches("part\\.[0-9]+"))
              .toList();
    }
    List<String> busy =
        parts.stream()
            .filter(part ->
                Footfall.attempt("report", input(part), "--sort", "command")
                    .out()
                    .contains("mover"))
            .toList();
    assertThat(busy).hasSizeGreaterThan(1);
    for (String part : busy) {
      assertThat(samplesBy("cgroup", input(part)).keySet())
          .isSubsetOf(PYTHON, "/apps/scripts/later");
      assertThat(shareOf("mover;.*;main;brief_work.*", part, "*/later")).isGreaterThan(0.7);
      assertThat(
              Run.output(
                  directory,
                  Tools.require("perf"),
                  "script",
                  "-f",
                  "-i",
                  part,
                  "--show-mmap-events",
                  "--show-cgroup-events"))
          .doesNotContain("/srv/app", "libjvm", NATIVE);
    }
  }

  @Test
  void namesBriefProcessesOfAContainerThatIsGone() throws IOException {
    record(
        "-a -o brief.data",
        """
        sh contain.sh jobs brief job sh -c 'for i in $(seq 300); do /srv/job 10; done'
        until rmdir /sys/fs/cgroup/jobs; do sleep 1; done
        """);

    Map<String, Long> stacks =
        Footfall.folded(input("brief.data"), "--cgroup", "jobs", "--comm", "job");
    long named = samplesOf(".*;main;brief_work.*", stacks);
    assertThat(named).isGreaterThan(100);
    assertThat(samplesOf(".*(\\[job]|\\[unknown]).*", stacks)).isLessThan(named / 10);
  }

  @Test
  void givesJavaScriptAndGoTheirFrames() throws IOException {
    Path source = Files.copy(Project.fixture("machine/busy.go"), directory.resolve("busy.go"));
    Files.copy(Project.fixture("machine/busy.js"), directory.resolve("busy.js"));
    Run.output(
        directory,
        "env",
        "GOTOOLCHAIN=local",
        "CGO_ENABLED=0",
        "GOCACHE=" + directory.resolve(".cache"),
        Tools.installed("go/bin/go"),
        "build",
        "-ldflags=-s",
        "-o",
        "gopher",
        source);
    String copy =
        "mkdir -p node/bin node/lib; cp $0 node/bin; cp $(ldd $0 | grep -o '/[^ ]*node24[^ ]*') node/lib";
    Run.output(directory, "sh", "-ec", copy, Tools.installed("node24/bin/node"));
    guest.output(
        """
        cp -R node gopher busy.js /root
        cd /root
        sh contain.sh others/node /root/node node /srv/node/bin/node busy.js >node.out 2>&1 &
        until [ -s node.out ]; do sleep 1; done
        echo 1 >/sys/fs/cgroup/others/cgroup.freeze
        """);

    record(
        "-G others -o others.data",
        """
        echo 0 >/sys/fs/cgroup/others/cgroup.freeze
        sh contain.sh others/go gopher app /srv/app >/dev/null 2>&1 &
        until grep -qsx app /dev/null $(sed 's|.*|/proc/&/comm|' /sys/fs/cgroup/others/go/cgroup.procs); do
          sleep 1
        done
        sleep 15
        echo 1 >/sys/fs/cgroup/others/cgroup.freeze
        """);

    // Under emulation, V8's compiler threads may run for much of the time.
    Map<String, Long> script =
        Footfall.folded(input("others.data"), "--cgroup", "others/node", "--comm", "MainThread");
    assertThat((double) samplesOf(".*;[^;]*scriptLeaf.*", script) / sum(script.values()))
        .as("%s", script)
        .isGreaterThan(0.7);
    // Its cgroup also has the commands that made its container, and the runtime's own threads.
    Map<String, Long> go =
        Footfall.folded(input("others.data"), "--cgroup", "others/go", "--comm", "app");
    long named = samplesOf(".*;main\\.main;main\\.goLeaf.*", go);
    assertThat(named).isGreaterThan(50);
    assertThat(samplesOf(".*(\\[app]|\\[unknown]|\\[unwinding failed]).*", go))
        .isLessThan(named / 10);
  }

  @Test
  void memoryDoesNotGrowWithTheProcessesAndCgroupsThatHaveEnded() throws IOException {
    String churnAndMeasure =
        """
        for job in $(seq 40); do
          mkdir /sys/fs/cgroup/job$job
          sh -c "echo 0 >/sys/fs/cgroup/job$job/cgroup.procs; for i in \\$(seq 50); do /busybox/true; done"
          rmdir /sys/fs/cgroup/job$job
        done
        sleep 8
        $JAVA_HOME/bin/jcmd $PPID GC.class_histogram >histogram
        awk '$4 ~ /footfall.internal.(capture|image|perfdata|runtime.cpython)/ { n += $2 }
          END { print n }' histogram
        """;

    Run run =
        record("-a --switch-output 5s --switch-max-files 3 -o churn", churnAndMeasure.repeat(2));

    // These packages follow processes. Others hold caches, which jcmd's own JVM fills.
    List<Long> objects = run.out().lines().map(Long::valueOf).toList();
    assertThat(objects.getLast() - objects.getFirst()).as("%s", objects).isLessThan(2000);
  }

  @Test
  void namesKernelThreadsModulesAndBpfPrograms() throws IOException {
    guest.output(
        "cd /root; ./bpf before >bpf.out 2>&1 & echo $! >bpf.pid; until [ -s bpf.out ]; do sleep 1; done");

    record(
        "-a -o kernel.data",
        """
        ./bpf during >/dev/null & during=$!
        timeout 8 sh -c 'while :; do dd if=/dev/zero of=filler bs=1M count=8 conv=fsync; done' 2>/dev/null || true
        kill $during $(cat bpf.pid)
        """);

    assertThat(Footfall.folded(input("kernel.data")).keySet())
        .anyMatch(stack -> stack.matches(".*;bpf_prog_[0-9a-f]+_before_.*"))
        .anyMatch(stack -> stack.matches(".*;bpf_prog_[0-9a-f]+_during_.*"))
        .anyMatch(stack -> stack.matches("dd;.*;ext4_.*"))
        .anyMatch(stack -> stack.matches("(kworker|ksoftirqd|rcu_)[^;]*;.*;kthread_.*"));
  }

  @Test
  void anOrdinaryUserGetsACureThatWorks() {
    String record =
        "cd /tmp; HOME=/tmp setpriv --reuid 65534 --regid 65534 --clear-groups footfall record -a -d 2";
    String setting = "/proc/sys/kernel/perf_event_paranoid";

    Run refused = guest.attempt(record);
    Run cured =
        guest.attempt(
            "old=$(cat %1$s); trap 'echo $old >%1$s' EXIT; echo 0 >%1$s; %2$s"
                .formatted(setting, record));

    assertThat(refused.status()).isNotZero();
    assertThat(refused.err()).contains("need root", "kernel.perf_event_paranoid=0");
    assertThat(cured.status()).as(cured.err()).isZero();
    assertThat(cured.err()).containsOnlyOnce("no permission to read").contains("wrote");
  }

  /** The other tests show that the cure works. */
  @Test
  void aKernelThatShowsNoCgroupsYetIsToldWithTheCure() {
    assertThat(beforeAnyController.status()).isNotZero();
    assertThat(beforeAnyController.err())
        .contains("echo +pids | sudo tee /sys/fs/cgroup/cgroup.subtree_control");
  }

  private static String thawed(String command) {
    return "echo 0 >%1$s\n%2$s\necho 1 >%1$s\n"
        .formatted("/sys/fs/cgroup/apps/cgroup.freeze", command);
  }

  /** Records while a script runs, and brings the recording and the files that were kept here. */
  private static Run record(String options, String script) throws IOException {
    Files.writeString(directory.resolve("during.sh"), "cd /root\n" + script);
    Run run =
        guest.attempt(
            """
            # Here jcmd cannot start this listener with a signal.
            FOOTFALL_JAVA_OPTS=-XX:+StartAttachListener footfall record %s -- sh -e during.sh
            mkdir -p kept
            [ ! -d /root/.debug ] || cp -Ru /root/.debug/. kept
            """
                .formatted(options));
    assertThat(run.status()).as(run.err()).isZero();
    return run;
  }

  private static List<Object> input(String name) {
    return List.of(
        directory.resolve(name),
        "--symfs",
        guest.root(),
        "--symbol-dir",
        directory.resolve("kept"),
        "--kallsyms",
        directory.resolve("kallsyms"));
  }

  private static double shareOf(String stack, String name, String cgroup) {
    Map<String, Long> stacks = Footfall.folded(input(name), "--cgroup", cgroup);
    return (double) samplesOf(stack, stacks) / sum(stacks.values());
  }

  private static long samplesOf(String pattern, Map<String, Long> stacks) {
    return sum(
        stacks.keySet().stream().filter(stack -> stack.matches(pattern)).map(stacks::get).toList());
  }

  private static long sum(Collection<Long> values) {
    return values.stream().mapToLong(Long::longValue).sum();
  }
}
