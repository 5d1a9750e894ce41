package dev.footfall.spark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.footfall.merge.ProfileMerger;
import dev.footfall.testing.Project;
import dev.footfall.testing.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The shipped jar, submitted to a cluster that has only Spark's jars and two executor processes.
 */
class ClusterTest {
  @TempDir Path directory;

  @BeforeEach
  void prepare() throws IOException {
    for (String name : List.of("scripts", "examples")) {
      Files.createSymbolicLink(directory.resolve(name), Project.root().resolve(name));
    }
    Path settings = Files.createDirectory(directory.resolve("conf"));
    Files.copy(
        Project.root().resolve("footfall-spark/conf/log4j2.properties"),
        settings.resolve("log4j2.properties"));
    Path tests = Project.root().resolve("footfall-spark/target/test-classes");
    Files.writeString(
        settings.resolve("spark-defaults.conf"),
        """
        spark.driver.extraClassPath %1$s
        spark.executor.extraClassPath %1$s
        spark.hadoop.fs.faulty.impl %2$s
        spark.driver.extraJavaOptions %3$s
        spark.executor.extraJavaOptions %3$s
        spark.cores.max 2
        spark.scheduler.minRegisteredResourcesRatio 1
        spark.scheduler.maxRegisteredResourcesWaitingTime 200s
        spark.locality.wait 0
        """
            .formatted(
                tests,
                FaultyFileSystem.class.getName(),
                "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"));
  }

  @Test
  void theManualsCommandWritesTheBytesOfTheLocalMerge() throws IOException {
    String command = ManualPage.firstExample("sh");

    Run run = Run.attempt(directory, "env", "SPARK_CONF_DIR=conf", "sh", "-c", command);

    assertThat(run.status()).as(run.err()).isZero();
    assertThat(directory.resolve("example.ffm"))
        .hasBinaryContent(
            new ProfileMerger().merge(directory.resolve("examples/recording")).toBytes());
  }

  @Test
  void anExecutorThatIsKilledPartWayChangesNoByte() throws Exception {
    Path fleet = Fleet.writeMixed(directory.resolve("fleet"));
    Fleet.writeBad(fleet);
    Fleet.write(fleet.resolve("stalls"), "web9", Fleet.MONDAY, 5, 6);
    Path output = directory.resolve("fleet.ffm");

    CompletableFuture<Run> job =
        CompletableFuture.supplyAsync(() ->
            Run.attempt(
                directory,
                List.of("env", "SPARK_CONF_DIR=conf", "scripts/spark-local", "merge"),
                List.of("faulty://" + fleet, "-o", output)));
    Path stalled = fleet.resolve(FaultyFileSystem.STALLED_PROCESS);
    while (!Files.exists(stalled) && !job.isDone()) {
      Thread.sleep(50);
    }
    assertThat(stalled).as(() -> job.join().err()).exists();
    long pid = Long.parseLong(Files.readString(stalled));
    List<ProcessHandle> executors = executors();
    boolean hadOutput = Files.exists(output);
    executors.stream().filter(each -> each.pid() == pid).forEach(ProcessHandle::destroyForcibly);
    Run run = job.get();

    assertThat(executors).hasSize(2).extracting(ProcessHandle::pid).contains(pid);
    assertThat(hadOutput).isFalse();
    assertThat(run.status()).as(run.err()).isZero();
    assertThat(output).hasBinaryContent(new ProfileMerger().merge(fleet).toBytes());
    assertThat(run.err()).contains("Lost executor", (Fleet.SOURCES + 1) + " sources");
    assertThat(run.err().lines().filter(line -> line.startsWith("footfall: skipped"))).hasSize(3);
  }

  private static List<ProcessHandle> executors() {
    return ProcessHandle.current()
        .descendants()
        .filter(process ->
            process.info().commandLine().orElse("").contains("-Dspark.driver.port=")
                && process.parent().filter(ClusterTest::isJava).isPresent())
        .filter(ClusterTest::isJava)
        .toList();
  }

  private static boolean isJava(ProcessHandle process) {
    return process.info().command().orElse("").endsWith("/java");
  }
}
