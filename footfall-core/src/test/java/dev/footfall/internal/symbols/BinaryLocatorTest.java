package dev.footfall.internal.symbols;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.footfall.FootfallException;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.elf.ElfFile;
import dev.footfall.testing.Run;
import dev.footfall.testing.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BinaryLocatorTest {
  private static final String ID = "ab0102030405060708090a0b0c0d0e0f10111213";
  private static final String BY_ID = "dir/.build-id/ab/0102030405060708090a0b0c0d0e0f10111213";
  private static final String GONE = "/no/such/app";

  @TempDir Path directory;
  private final Diagnostics diagnostics = new Diagnostics();
  private BinaryLocator locator;

  @BeforeEach
  void createLocator() {
    SymbolPaths paths =
        new SymbolPaths(directory.resolve("symfs"), List.of(directory.resolve("dir")));
    locator = new BinaryLocator(paths, diagnostics);
  }

  @ParameterizedTest
  @ValueSource(strings = {"symfs" + GONE, "dir" + GONE, "dir/app", BY_ID, BY_ID + "/elf"})
  void aMovedBinaryIsFound(String place) throws IOException {
    Path moved = move(build(ID), place);
    assertThat(found(GONE + " (deleted)", ID).path()).isEqualTo(moved);
  }

  @Test
  void perfsOwnCacheIsRead() throws IOException {
    Path program = build(ID);
    Path cache = Files.createDirectories(directory.resolve("symfs/.debug"));
    Run.output(
        directory, Tools.require("perf"), "--buildid-dir", cache, "buildid-cache", "-a", program);
    Files.delete(program);
    assertThat(fileOfMain(found(program.toString(), ID))).endsWith("main.c");
  }

  @Test
  void anotherBuildIsNeverUsed() {
    assertThat(missing(build("1234abcd").toString(), ID))
        .contains("build id differs", ID, "1234abcd", "--symbol-dir");
    Path anonymous = Programs.build(directory, "gcc -Wl,--build-id=none");
    assertThat(missing(anonymous.toString(), "77" + ID.substring(2))).contains("has none");
  }

  @Test
  void theRecordedBuildIsPreferredToARebuiltOne() throws IOException {
    Path kept = move(build(ID), "dir/program");
    assertThat(found(build("1234abcd").toString(), ID).path()).isEqualTo(kept);
  }

  @Test
  void aShortIdMatchesWithItsPadding() throws IOException {
    move(build("0102030405060700"), "dir/.build-id/01/02030405060700");
    assertThat(found(GONE, "0102030405060700" + "0".repeat(24)).buildId()).hasSize(16);
  }

  @Test
  void aDebugFileAloneGivesNamesAndLines() throws IOException {
    move(Programs.keepDebug(build(ID), directory.resolve("debug")), BY_ID + ".debug");
    assertThat(fileOfMain(found(GONE, ID))).endsWith("main.c");
  }

  @ParameterizedTest
  @ValueSource(strings = {BY_ID + ".debug", BY_ID + "/debug", "dir/program.debug", "dir/program"})
  void aDebugFileIsFoundByBuildId(String place) throws IOException {
    Path program = build(ID);
    move(Programs.keepDebug(program, directory.resolve("debug")), place);
    Programs.objcopy(program, "--strip-all");
    assertThat(fileOfMain(found(program.toString(), ID))).endsWith("main.c");
  }

  @ParameterizedTest
  @ValueSource(strings = {"linked.dbg", ".debug/linked.dbg", "dir/linked.dbg"})
  void aDebugLinkIsFollowedOnlyIfItsChecksumHolds(String place) throws IOException {
    Path program = Programs.build(directory, "gcc -g -Wl,--build-id=none");
    Path debug = move(Programs.keepDebug(program, directory.resolve("debug")), place);
    Programs.objcopy(program, "--strip-all", "--add-gnu-debuglink=" + debug);
    assertThat(fileOfMain(found(program.toString(), null))).endsWith("main.c");

    Files.write(debug, new byte[1], StandardOpenOption.APPEND);
    createLocator();
    assertThat(found(program.toString(), null).debugFile()).isNull();
    assertThat(diagnostics.messages().toString()).contains("checksum differs");
  }

  @Test
  void aFileThatCannotBeCheckedIsUsedWithAWarningWhereThereIsDoubt() {
    String program = build(ID).toString();
    found(program, ID);
    assertThat(diagnostics.messages()).isEmpty();
    found(program, null);
    found(program + " (deleted)", null);
    assertThat(diagnostics.messages().toString()).contains("not under --symfs", "was deleted");
  }

  @Test
  void aNamedDebugFileOfAnotherBuildIsRefused() throws IOException {
    Path other = move(build("1234abcd"), "other");
    Path program = build(ID);
    assertThatThrownBy(() -> locator.open(program, other))
        .isInstanceOf(FootfallException.class)
        .hasMessageContaining("build ids differ");
  }

  @Test
  void whatIsNoBinaryGetsItsCause() throws IOException {
    Run.output(directory, Tools.require("mkfifo"), "fifo");
    Path text = Files.writeString(directory.resolve("text"), "hello");
    assertThat(missing(directory + "/fifo", null)).contains("not a regular file");
    assertThat(missing(text.toString(), null)).contains("not an ELF file");
    assertThat(missing(GONE, ID)).contains("not found", ID);
    assertThat(missing("/illegal\0name", "0")).contains("not found");
  }

  @Test
  void ourOwnVdsoServesOnlyItsKernel() {
    Binary vdso = found("[vdso]", null);
    assertThat(vdso.functions()).anyMatch(symbol -> symbol.name().endsWith("clock_gettime"));
    assertThat(found("[vdso]", vdso.buildId()).functions()).isEqualTo(vdso.functions());
    assertThat(missing("[vdso]", ID)).contains("another kernel");
  }

  private Path build(String id) {
    Path program = Programs.build(directory, "gcc -g -Wl,--build-id=0x" + id);
    assertThat(ElfFile.open(program).buildId()).isEqualTo(id);
    return program;
  }

  private Path move(Path file, String place) throws IOException {
    Path target = directory.resolve(place);
    Files.createDirectories(target.getParent());
    return Files.move(file, target);
  }

  private Binary found(String path, String id) {
    return switch (locator.find(path, id)) {
      case Lookup.Found(Binary binary) -> binary;
      case Lookup.Missing(String reason, _) -> throw new AssertionError(reason);
    };
  }

  private String missing(String path, String id) {
    return ((Lookup.Missing) locator.find(path, id)).reason();
  }

  private static String fileOfMain(Binary binary) {
    return binary.frames(Programs.function(binary, "main").address()).getLast().file();
  }
}
