package dev.footfall.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.footfall.merge.ProfileMerger;
import dev.footfall.testing.Project;
import dev.footfall.testing.Run;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The jobs in one JVM. Hadoop's {@code viewfs} stands for a file system that is not local. */
class JobsTest {
  @TempDir static Path top;
  private static SparkSession spark;

  private Path directory;
  private Path fleet;
  private Path output;

  @BeforeAll
  static void startSpark() {
    System.setProperty(
        "log4j2.configurationFile", Project.root() + "/footfall-spark/conf/log4j2.properties");
    spark =
        SparkSession.builder()
            .master("local[2,2]") // Two cores, and two attempts for a task.
            .config("spark.driver.host", "127.0.0.1")
            .config("spark.driver.bindAddress", "127.0.0.1")
            .config("spark.ui.enabled", false)
            .config("spark.serializer", "org.apache.spark.serializer.KryoSerializer")
            .config("spark.sql.shuffle.partitions", 2)
            .config("spark.sql.session.timeZone", "Asia/Tokyo")
            .config("spark.sql.warehouse.dir", top.resolve("warehouse").toString())
            .config("spark.hadoop.fs.viewfs.mounttable.store.link./top", "file://" + top)
            .config("spark.hadoop.fs.faulty.impl", FaultyFileSystem.class.getName())
            .getOrCreate();
  }

  @AfterAll
  static void stopSpark() {
    spark.stop();
  }

  @BeforeEach
  void makeDirectories() throws IOException {
    directory = Files.createTempDirectory(top, "test");
    fleet = Files.createDirectory(directory.resolve("fleet"));
    output = directory.resolve("fleet.ffm");
  }

  @Test
  void aRemoteTreeGivesTheBytesOfTheLocalMergeAndItsBadFilesAreListed() throws IOException {
    Fleet.writeBad(Fleet.writeMixed(fleet));

    Run run = merge(remote(fleet), "-o", remote(output));

    assertMerged(run, new ProfileMerger(), fleet);
    assertThat(run.err())
        .contains(Fleet.SOURCES + " sources")
        .contains(remote(fleet) + "/example.data.xz: repeats what " + remote(fleet));
    assertThat(skipped(run))
        .containsExactly(
            remote(fleet) + "/cut.data",
            remote(fleet) + "/empty.data",
            remote(fleet) + "/growing.data");
    assertThat(namesIn(directory)).containsExactly("fleet", "fleet.ffm");
  }

  @Test
  void globsNamesAndEarlierMergesThatOverlapCountEachRecordingOnce() throws IOException {
    Fleet.writeMixed(fleet);
    Path earlier = directory.resolve("earlier.ffm");
    new ProfileMerger().merge(fleet.resolve("rack 0"), fleet.resolve("rack 1")).write(earlier);
    Files.createSymbolicLink(fleet.resolve("rack 1/loop"), fleet.resolve("rack 1"));
    Path pack = fleet.resolve("branches[1].pack");

    Run run = merge(fleet + "/*", pack, earlier, "--strict", "-o", output);

    assertMerged(run, new ProfileMerger(), fleet, earlier);
    assertThat(run.err()).contains(Fleet.SOURCES + " sources", pack + ": is given more than once");
  }

  @Test
  void hostsAndTimesSelectAsTheyDoLocally() throws IOException {
    Fleet.writeMixed(fleet);

    Run run =
        merge(
            remote(fleet) + "/rack*/*/app.data.*",
            List.of("--host", "*1", "--host", "web2", "--since", "2027-01-05"),
            List.of("--until", "2027-01-05T02:00+01:00", "-o", output));

    assertThat(run.err()).contains(": 4 sources");
    assertMerged(
        run,
        new ProfileMerger()
            .host("*1")
            .host("web2")
            .since(Instant.parse("2027-01-05T00:00:00Z"))
            .until(Instant.parse("2027-01-05T01:00:00Z")),
        fleet);
  }

  @Test
  void aRecordingNamedDataAndItsRotatedFilesAreSeveral() throws IOException {
    Fleet.write(fleet.resolve("data"), "web", Fleet.MONDAY, 1, 2);
    Fleet.write(fleet.resolve("data.1"), "web", Fleet.MONDAY, 3, 4);

    assertThat(merge(remote(fleet), "-o", output).err()).contains("2 sources");
  }

  @Test
  void anOutageIsRetriedAndWhatChangesMeanwhileIsSkipped() throws IOException {
    for (int i = 0; i < 40; i++) {
      Files.writeString(fleet.resolve("steady" + i), "main;work " + (i + 1) + "\n");
    }
    Files.writeString(fleet.resolve("fails"), "main;retried 1\n");
    Files.writeString(fleet.resolve("goes"), "main;moved 1\n");
    Files.copy(fleet.resolve("goes"), fleet.resolve("twin"));
    Files.writeString(fleet.resolve("grows"), "main;early 1\n");

    Run run = merge("faulty://" + fleet, "-o", output);

    Files.delete(fleet.resolve("grows"));
    assertMerged(run, new ProfileMerger(), fleet);
    assertThat(run.err()).contains("42 sources", "grows: is still growing", "goes: no such file");
    assertThat(Files.size(fleet.resolve(".fails.openings"))).isEqualTo(3);
  }

  @Test
  void aFailureLeavesTheEarlierOutputAndASuccessReplacesIt() throws IOException {
    new ProfileMerger().merge(recording("old", 1)).write(output);
    byte[] earlier = Files.readAllBytes(output);
    recording("new", 2);
    Fleet.writeBad(fleet);

    Run strict = merge(fleet, "--strict", "-o", remote(output));

    assertFailed(strict, "cut.data");
    assertThat(skipped(strict)).hasSize(3);
    assertFailed(merge(fleet.resolve("empty.data"), "-o", remote(output)), "no input is usable");
    assertFailed(merge(fleet, fleet + "/typo", "-o", remote(output)), "typo: no such file");
    assertFailed(merge(fleet + "/*.typo", "-o", remote(output)), "matches no file");
    assertFailed(merge(fleet + "/[", "-o", remote(output)), fleet + "/[: Illegal file pattern");
    assertThat(output).hasBinaryContent(earlier);

    assertMerged(merge(fleet, "-o", remote(output)), new ProfileMerger(), fleet);
    assertThat(namesIn(directory)).containsExactly("fleet", "fleet.ffm");
  }

  @Test
  void theOutputNeverReplacesAnInput() throws IOException {
    Path recording = recording("app.data", 1);
    byte[] recorded = Files.readAllBytes(recording);
    new ProfileMerger().merge(recording).write(output);
    byte[] merged = Files.readAllBytes(output);
    Path other = recording("other.data", 2);
    Path link = Files.createSymbolicLink(directory.resolve("link"), output);

    assertFailed(merge(fleet, "-o", recording), "is no merged profile");
    assertFailed(merge(remote(fleet), "-o", remote(recording)), "is no merged profile");
    assertFailed(merge(other, link, "-o", output), "would replace it");
    assertFailed(merge(remote(directory) + "/*", "-o", remote(output)), "would replace it");
    assertFailed(run(new StacksJob(), other, "-o", fleet), "exists already");

    assertThat(recording).hasBinaryContent(recorded);
    assertThat(output).hasBinaryContent(merged);
  }

  @Test
  void theManualsQueryFindsTheCostliestFunctionsOfEachDay() throws IOException {
    Instant tuesday = Fleet.MONDAY.plus(Duration.ofHours(2));
    Fleet.write(fleet.resolve("web1/monday"), "web1", Fleet.MONDAY, 30, 10);
    Fleet.write(fleet.resolve("web2/monday"), "web2", Fleet.MONDAY, 20, 15);
    Fleet.write(fleet.resolve("web1/tuesday"), "web1", tuesday, 5, 40);
    Fleet.write(fleet.resolve("web2/tuesday"), "web2", tuesday, 6, 2);
    Files.copy(fleet.resolve("web2/monday"), fleet.resolve("web2/again"));
    Fleet.writeBad(fleet);
    Path stacks = directory.resolve("stacks");

    Run run = run(new StacksJob(), remote(fleet), "-o", stacks);

    assertThat(run.status()).as(run.err()).isZero();
    assertThat(skipped(run)).hasSize(3);
    assertThat(namesIn(stacks)).contains("day=2027-01-04", "day=2027-01-05");
    String query = ManualPage.firstExample("sql").replace("hdfs:///stacks", stacks.toString());
    assertThat(spark.sql(query).select("day", "function", "cost").collectAsList())
        .map(row -> row.mkString(" "))
        .containsExactly(
            "2027-01-04 parse 50",
            "2027-01-04 render 25",
            "2027-01-05 render 42",
            "2027-01-05 parse 11");
  }

  @Test
  void theDataFrameHasWholeStacksAndTheManualHasItsColumns() throws IOException {
    Path file = Fleet.write(fleet.resolve("app.data"), "web1", Fleet.MONDAY, 3, 0);

    List<Row> rows = new FleetReader(spark).stacks(fleet.toString()).collectAsList();

    assertThat(rows).hasSize(1);
    Row row = rows.getFirst();
    assertThat(row.<String>getAs("source")).isEqualTo(file.toString());
    assertThat(row.<String>getAs("host")).isEqualTo("web1");
    assertThat(row.<Long>getAs("samples")).isEqualTo(3);
    assertThat(row.getList(row.fieldIndex("functions"))).containsExactly("parse", "main");
    assertThat(ManualPage.text())
        .contains(Stream.of(row.schema().fieldNames()).map(name -> "`" + name + "`").toList());
  }

  @Test
  void theManualsJavaExampleRuns() throws Exception {
    Path web = Fleet.write(fleet.resolve("web.data"), "web1", Fleet.MONDAY, 3, 0);
    Fleet.write(fleet.resolve("db.data"), "db1", Fleet.MONDAY, 5, 0);
    String example =
        ManualPage.firstExample("java")
            .replace("hdfs:///profiles", remote(fleet))
            .replace("hdfs:///merged/web.ffm", remote(output));

    ManualPage.runJava(example, spark, directory);

    assertThat(spark.sql("SELECT sum(samples) FROM stacks").first().getLong(0)).isEqualTo(3);
    assertThat(output).hasBinaryContent(new ProfileMerger().merge(web).toBytes());
  }

  @Test
  void strictStacksFailOnABadFileAndLeaveNothing() throws IOException {
    recording("app.data", 1);
    Files.writeString(fleet.resolve("empty.data"), "");

    assertFailed(run(new StacksJob(), fleet, "--strict", "-o", output), "empty.data");
    assertThat(namesIn(directory)).containsExactly("fleet");
    assertThatThrownBy(() -> new FleetReader(spark).strict(true).stacks("" + fleet).collectAsList())
        .hasMessageContaining("empty.data");
  }

  @Test
  void wrongArgumentsHaveTheirOwnStatus() {
    Run run = merge(fleet, "--since", "2027-02-30", "-o", output);

    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err()).contains("'2027-02-30' is no time");
  }

  @Test
  void theModuleUsesOnlyExportedPackages() throws IOException {
    try (Stream<Path> files = Files.walk(Project.root().resolve("footfall-spark/src/main"))) {
      assertThat(files.filter(Files::isRegularFile))
          .isNotEmpty()
          .allSatisfy(file -> assertThat(file).content().doesNotContain("dev.footfall.internal"));
    }
  }

  private Path recording(String name, int samples) throws IOException {
    return Fleet.write(fleet.resolve(name), "web", Fleet.MONDAY, samples, 0);
  }

  private void assertMerged(Run run, ProfileMerger local, Path... inputs) {
    assertThat(run.status()).as(run.err()).isZero();
    assertThat(output).hasBinaryContent(local.merge(inputs).toBytes());
  }

  private static void assertFailed(Run run, String cause) {
    assertThat(run.status()).as(run.err()).isEqualTo(1);
    assertThat(run.err().lines().toList().getLast())
        .startsWith("footfall: error: ")
        .contains(cause);
  }

  private static Run merge(Object... arguments) {
    return run(new MergeJob(), arguments);
  }

  private static Run run(FleetJob job, Object... arguments) {
    StringWriter messages = new StringWriter();
    int status = job.run(Run.words(arguments).toArray(String[]::new), new PrintWriter(messages));
    return new Run(status, "", messages.toString());
  }

  private static String remote(Path file) {
    return "viewfs://store/top/" + top.relativize(file);
  }

  private static List<String> skipped(Run run) {
    return run.err()
        .lines()
        .filter(line -> line.startsWith("footfall: skipped "))
        .map(line -> line.replaceFirst("footfall: skipped (.*?): .*", "$1"))
        .toList();
  }

  /** Apart from the checksums that Hadoop keeps beside local files. */
  private static List<String> namesIn(Path directory) throws IOException {
    try (Stream<Path> files = Files.list(directory)) {
      return files
          .map(file -> file.getFileName().toString())
          .filter(name -> !name.equals(".fleet.ffm.crc"))
          .sorted()
          .toList();
    }
  }
}
