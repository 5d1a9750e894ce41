package dev.footfall.internal.unwind;

import static org.assertj.core.api.Assertions.assertThat;

import dev.footfall.internal.bytes.ByteSink;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.elf.ElfFile;
import dev.footfall.internal.elf.Segment;
import dev.footfall.internal.image.CodeImage;
import dev.footfall.internal.image.CodeImageBuilder;
import dev.footfall.internal.image.MappedFile;
import dev.footfall.internal.image.Mapping;
import dev.footfall.internal.image.RawCode;
import dev.footfall.internal.perfdata.AttrBuilder;
import dev.footfall.internal.perfdata.DeclaredEvent;
import dev.footfall.internal.perfdata.EventAttr;
import dev.footfall.internal.perfdata.LiveRecords;
import dev.footfall.internal.perfdata.RecordType;
import dev.footfall.internal.perfdata.Sample;
import dev.footfall.internal.perfdata.SampleField;
import dev.footfall.internal.symbols.BinaryLocator;
import dev.footfall.internal.symbols.RecordedFile;
import dev.footfall.internal.symbols.SymbolPaths;
import dev.footfall.testing.Project;
import dev.footfall.testing.Run;
import dev.footfall.testing.Tools;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Unwinds a stack that a program under QEMU has printed, and compares with libgcc's unwinder. */
class Aarch64UnwinderTest {
  private static final int PID = 1;
  private static final long REGISTERS_ARE_64_BITS = 2;

  @TempDir Path directory;
  private String snapshot;

  @ParameterizedTest
  @ValueSource(
      strings = {"-fomit-frame-pointer", "-fno-omit-frame-pointer", "-mbranch-protection=pac-ret"})
  void findsTheCallersThatLibgccFindsThroughASignalFrame(String flag) {
    Unwinder unwinder = snapshot(flag);
    List<Long> found = new ArrayList<>();

    assertThat(unwinder.unwind(sample(values("s")), 0, found::add)).isEqualTo(Unwinder.End.WHOLE);
    // Ours lie inside the calls, and so round up to libgcc's.
    assertThat(found.stream().map(address -> (address + 1) & ~3L))
        .hasSizeGreaterThan(8)
        .containsExactlyElementsOf(values("f"));
  }

  @Test
  void aShortCopyIsTruncatedAndADamagedOneEnds() {
    Unwinder unwinder = snapshot("-fomit-frame-pointer");
    List<Long> stack = values("s");
    assertThat(unwinder.unwind(sample(stack.subList(0, 40)), 0, _ -> {}))
        .isEqualTo(Unwinder.End.TRUNCATED);

    Random random = new Random(1);
    for (int round = 0; round < 300; round++) {
      List<Long> damaged = new ArrayList<>(stack);
      damaged.replaceAll(
          word -> random.nextInt(8) > 0 ? word : stack.get(random.nextInt(stack.size())));
      List<Long> found = new ArrayList<>();
      unwinder.unwind(sample(damaged), 0, found::add);
      assertThat(found).hasSizeLessThan(stack.size()).startsWith(values("f").getFirst());
    }
  }

  private Unwinder snapshot(String flag) {
    Path program = directory.resolve("snapshot");
    Path compiler = Tools.require("aarch64-linux-gnu-gcc");
    Path source = Project.fixture("record/snapshot.c");
    Run.output(directory, compiler, "-O2", "-static", flag, source, "-o", program);
    snapshot = Run.output(directory, Tools.require("qemu-aarch64"), "-cpu", "max", program);

    Diagnostics diagnostics = new Diagnostics();
    MappedFile file =
        new MappedFile(
            RecordedFile.of(program.toString(), null),
            new BinaryLocator(SymbolPaths.DEFAULT, diagnostics));
    Segment text =
        ElfFile.open(program).segments().stream()
            .filter(Segment::isExecutable)
            .findFirst()
            .orElseThrow();
    CodeImageBuilder image = new CodeImageBuilder();
    image.map(PID, CodeImage.ALWAYS, Mapping.ofCode(text.address(), text.fileSize(), file));
    for (long caller : values("f")) {
      if (caller - text.address() > text.fileSize()) {
        // QEMU's page with the signal trampoline, which the vDSO has on a real machine.
        byte[] code = new ByteSink().u32(0).u32(0xd2801168L).u32(0xd4000001L).toArray();
        RawCode trampoline = new RawCode(Bytes.of("trampoline", code));
        image.map(PID, CodeImage.ALWAYS, Mapping.ofCode(caller - 4, code.length, trampoline));
      }
    }
    return new Unwinder(image.build(), new RuleBook(Abi.AARCH64, diagnostics), List.of());
  }

  private Sample sample(List<Long> stack) {
    ByteSink body = new ByteSink().u32(PID).u32(PID).u64(REGISTERS_ARE_64_BITS);
    values("r").forEach(body::u64);
    body.u64(8L * stack.size());
    stack.forEach(body::u64);
    body.u64(8L * stack.size());
    ByteSink record = new ByteSink().u32(RecordType.SAMPLE).u16(0).u16(8 + body.size()).bytes(body);
    AttrBuilder attr =
        new AttrBuilder(EventAttr.TYPE_SOFTWARE, 0)
            .samples(SampleField.TID)
            .userRegisters(Abi.AARCH64.sampledRegisters())
            .userStack(8 * stack.size());
    LiveRecords records = new LiveRecords(List.of(new DeclaredEvent("clock", attr, List.of(1L))));
    records.moveTo(Bytes.of("sample", record.toArray()), 0);
    return records.sample();
  }

  private List<Long> values(String kind) {
    return snapshot
        .lines()
        .filter(line -> line.startsWith(kind))
        .map(line -> Long.parseUnsignedLong(line.substring(2), 16))
        .toList();
  }
}
