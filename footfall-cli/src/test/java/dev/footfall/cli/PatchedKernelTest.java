package dev.footfall.cli;

import static dev.footfall.internal.pt.PacketType.TIP;
import static dev.footfall.internal.pt.PacketType.TIP_PGE;
import static dev.footfall.internal.pt.PacketType.TSC;
import static dev.footfall.testing.Packets.stopAt;
import static dev.footfall.testing.Packets.syncWhileOff;
import static org.assertj.core.api.Assertions.assertThat;

import dev.footfall.internal.perfdata.BuildIdEntry;
import dev.footfall.internal.perfdata.CpuMode;
import dev.footfall.internal.pt.PacketEncoder;
import dev.footfall.testing.Run;
import dev.footfall.testing.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.io.TempDir;

/**
 * Traces a made-up kernel. At offset 1 it has a static key: five bytes that do nothing, or jump
 * over the instruction at 6. Either way the same packets follow.
 */
@EnabledOnOs(architectures = "amd64")
class PatchedKernelTest {
  private static final long LINKED = 0xffffffff81000000L;
  private static final long TEXT = LINKED + 0x200000;
  private static final String BUILD_ID = "0123456789abcdef0123456789abcdef01234567";
  private static final String OFF = "0f1f440000";
  private static final String ON = "e901000000";
  private static final String KEYS =
      "__start___jump_table: .long site - ., 0; .quad 0; __stop___jump_table:";

  @TempDir Path work;

  @Test
  void theCopyOfTheRunningKernelIsFollowedAndAnnotated() throws IOException {
    build(work.resolve("vmlinux"), LINKED, OFF, KEYS);
    Path recording = record(_ -> {}, 1100);
    keepCopy(recording, ON);

    assertThat(flow(recording, "--strict")).isEqualTo("0 1 7");
    assertThat(Footfall.output("annotate", recording, "keyed"))
        .contains("jmp")
        .doesNotContain("nop dword", "nopl");
    assertThat(
            Footfall.output(
                "report", recording, "--symbol-dir", work, "--format", "folded", "--lines"))
        .as("the vmlinux is still looked for")
        .contains("kernel.s");
  }

  @Test
  void eachPokeHoldsFromItsTimeAndTellsWhatWasThereBefore() throws IOException {
    build(work.resolve("vmlinux"), LINKED, OFF, KEYS);
    Path recording =
        record(
            to -> {
              to.poke(1250, TEXT + 1, bytes(ON), bytes(OFF));
              to.poke(1450, TEXT + 1, bytes(OFF), bytes(ON));
            },
            1100,
            1300,
            1500);

    assertThat(flow(recording, "--strict", "--symbol-dir", work)).isEqualTo("0 1 7 0 1 6 7 0 1 7");
    assertThat(Footfall.output("annotate", recording, "keyed", "--symbol-dir", work))
        .doesNotContain("nop dword", "nopl");
    keepCopy(recording, OFF);
    assertThat(flow(recording, "--strict")).isEqualTo("0 1 7 0 1 6 7 0 1 7");
  }

  @Test
  void aPokeBetweenTwoTimestampsIsAGap() throws IOException {
    Path recording = record(to -> to.poke(1120, TEXT + 1, bytes(OFF), bytes(ON)), 1100, 1300);
    keepCopy(recording, OFF);

    assertThat(flow(recording)).isEqualTo("(replaced 0 1 7");
  }

  @Test
  void aVmlinuxAloneIsFollowedOnlyUpToWhatTheKernelMayRewrite() throws IOException {
    Path recording = record(_ -> {}, 1100);
    String returns = ".section .return_sites, \"a\"; .long site - .";
    String alternatives = ".section .altinstructions, \"a\"; .long site - ., 0; .skip 5";
    for (List<String> kernel :
        List.of(
            List.of(ON, KEYS), List.of(ON, returns), List.of(ON, alternatives), List.of(OFF, ""))) {
      Path vmlinux = build(work.resolve("vmlinux"), LINKED, kernel.getFirst(), kernel.getLast());
      assertThat(flow(recording, "--symbol-dir", work)).as("%s", kernel).isEqualTo("0 (patched");
      assertThat(flow(recording, "--elf", vmlinux + "@0x200000")).isEqualTo("0 (patched");
    }
    assertThat(Footfall.attempt("trace", recording, "--symbol-dir", work).err())
        .contains("--kcore");

    build(
        work.resolve("vmlinux"), LINKED, OFF, "__start___jump_table: __stop___jump_table: .byte 0");
    assertThat(flow(recording, "--symbol-dir", work, "--strict")).isEqualTo("0 1 6 7");
  }

  /** The function runs once at each time, and a timestamp follows soon after. */
  private Path record(Consumer<TracedRecording> pokes, long... times) throws IOException {
    PacketEncoder packets = syncWhileOff(new PacketEncoder(), 1000);
    for (long time : times) {
      packets.packet(TSC, time).address(TIP_PGE, TEXT).address(TIP, TEXT + 9);
      stopAt(packets, TEXT + 9).packet(TSC, time + 50);
    }
    Path directory = Files.createDirectories(work.resolve("perf.data"));
    try (TracedRecording recording = new TracedRecording(directory.resolve("data"), false)) {
      recording
          .writer
          .features()
          .buildId(new BuildIdEntry("[kernel.kallsyms]", BUILD_ID, CpuMode.KERNEL));
      recording.map(-1, TEXT, TEXT, "[kernel.kallsyms]_text");
      pokes.accept(recording);
      recording.run(0, 10, 1000, 2000);
      recording.buffer(0, 0, packets.toArray());
    }
    return directory;
  }

  private void keepCopy(Path recording, String site) throws IOException {
    Path kept = Files.createDirectories(recording.resolve("kcore_dir"));
    build(kept.resolve("kcore"), TEXT, site, "");
    Files.writeString(
        kept.resolve("kallsyms"),
        "%x T _text\n%x T keyed\n%x T _etext\n".formatted(TEXT, TEXT, TEXT + 10));
  }

  private Path build(Path file, long address, String site, String tables) throws IOException {
    Files.writeString(
        work.resolve("kernel.s"),
        """
        .globl _text, keyed; .type keyed, @function
        _text: keyed: nop
        site: .byte %s
        nop; jmp *%%rax; ret
        .size keyed, .-keyed
        .section .rodata
        %s
        """
            .formatted(HexFormat.ofDelimiter(",").withPrefix("0x").formatHex(bytes(site)), tables));
    Run.output(
        work,
        Tools.require("gcc"),
        List.of("-g", "-nostdlib", "-static", "-e", "keyed", "kernel.s", "-o", file),
        "-Wl,--build-id=0x%s,-Ttext-segment=0x%x,-Ttext=0x%x"
            .formatted(BUILD_ID, address - 0x1000, address));
    return file;
  }

  /** The offsets that ran, and the first word of each gap's kind. */
  private static String flow(Object... args) {
    return Footfall.output("trace", "--format", "instructions", List.of(args))
        .lines()
        .filter(line -> !line.startsWith("[") || line.startsWith("[error"))
        .map(line -> line.startsWith("[") ? line.split(" ", -1)[1] : line.substring(15))
        .collect(Collectors.joining(" "));
  }

  private static byte[] bytes(String hex) {
    return HexFormat.of().parseHex(hex);
  }
}
