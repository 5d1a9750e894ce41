package dev.footfall.api;

import static java.io.OutputStream.nullOutputStream;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.footfall.CodeSources;
import dev.footfall.FootfallException;
import dev.footfall.inspect.CodeInspector;
import dev.footfall.inspect.CodeReader;
import dev.footfall.inspect.DisassemblyFormat;
import dev.footfall.inspect.FunctionListing;
import dev.footfall.internal.bytes.ByteSink;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.parallel.Parallel;
import dev.footfall.jit.JitCode;
import dev.footfall.jit.JitDumpReader;
import dev.footfall.jobs.Job;
import dev.footfall.pgo.PgoCounter;
import dev.footfall.pgo.PgoFormat;
import dev.footfall.pgo.PgoReader;
import dev.footfall.recordings.PackedRecording;
import dev.footfall.recordings.RecordingPacker;
import dev.footfall.recordings.SampleListing;
import dev.footfall.recordings.SampleReader;
import dev.footfall.testing.Project;
import dev.footfall.testing.RawRecording;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.concurrent.atomic.AtomicLong;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Results read their files late, and by then someone may have cut or overwritten them. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ChangedFilesTest {
  private static final Path EXAMPLE = Project.root().resolve("examples/recording");

  @TempDir Path directory;

  private Path copyOf(String name) throws IOException {
    return Files.copy(EXAMPLE.resolve(name), directory.resolve(name), REPLACE_EXISTING);
  }

  private Path recording() throws IOException {
    RawRecording recording = new RawRecording().mmap(1, 1, 0x1000, 0x1000, 0, "/no/such/app");
    for (int time = 2; time < 2000; time++) {
      recording.sample(1, time, 0x1000);
    }
    return recording.writeTo(directory.resolve("raw.data"));
  }

  private static void cut(Path file, long size) {
    try (RandomAccessFile open = new RandomAccessFile(file.toFile(), "rw")) {
      open.setLength(size);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void assertBlames(Path file, ThrowingCallable call) {
    assertThatThrownBy(call)
        .isInstanceOf(FootfallException.class)
        .hasMessageStartingWith(file + ": shrank or was overwritten");
  }

  /** The rest of the page in which a file ends reads as zeros, and only later pages fault. */
  @ParameterizedTest
  @ValueSource(ints = {0, 1000, 8192, 20_001})
  void aRecordingThatShrinks(int size) throws IOException {
    Path file = recording();
    SampleListing listing = new SampleReader().read(file);
    cut(file, size);

    assertBlames(file, () -> listing.forEach(_ -> {}));
    assertBlames(file, () -> listing.write(directory.resolve("out")));
    assertThat(directory.resolve("out")).doesNotExist();
  }

  @Test
  void aRecordingThatIsOverwritten() throws IOException {
    Path file = Files.setLastModifiedTime(recording(), FileTime.fromMillis(0));
    SampleListing listing = new SampleReader().read(file);
    Files.write(file, new byte[(int) Files.size(file)]);

    assertBlames(file, () -> listing.write(nullOutputStream()));
  }

  @Test
  void aRecordingThatIsRenamedOverIsStillRead() throws IOException {
    Path file = recording();
    SampleListing listing = new SampleReader().read(file);
    Files.move(Files.createFile(directory.resolve("new")), file, REPLACE_EXISTING);

    AtomicLong samples = new AtomicLong();
    listing.forEach(_ -> samples.incrementAndGet());
    assertThat(samples).hasValue(1998);
  }

  @Test
  void aBinaryThatShrinks() throws IOException {
    Path binary = copyOf("wordcount");
    try (CodeInspector inspector = new CodeReader().threads(4).openFile(binary)) {
      FunctionListing all = inspector.matchAll().code();
      PgoCounter counter = new PgoReader(binary).open();
      cut(binary, 0);

      assertBlames(binary, () -> inspector.disassemble("main"));
      assertBlames(binary, () -> all.write(DisassemblyFormat.TEXT, nullOutputStream()));
      assertBlames(
          binary,
          () ->
              counter
                  .add(EXAMPLE.resolve("branches.txt"))
                  .finish()
                  .write(PgoFormat.LLVM, nullOutputStream()));
    }
  }

  @Test
  void aDumpThatShrinks() throws IOException {
    ByteSink dump = new ByteSink().u32(0x4a695444).u32(1).u32(40).u32(62).u32(0).u32(1).zeros(16);
    dump.u32(0).u32(58 + 64).u64(1).u32(1).u32(1).u64(0x1000).u64(0x1000).u64(64).u64(0);
    Path file =
        Files.write(
            directory.resolve("jit-1.dump"), dump.cString("f").u8(0xc3).zeros(63).toArray());
    JitCode code = new JitDumpReader().read(file);
    cut(file, 0);

    assertBlames(file, () -> code.writeElf(nullOutputStream()));
    assertThatThrownBy(code.functions().getFirst()::bytes)
        .isInstanceOf(FootfallException.class)
        .hasMessageContaining("shrank");
  }

  @Test
  void aPackAndWhatIsBeingPacked() throws IOException {
    Path file = copyOf("perf.data");
    PackedRecording packed =
        new RecordingPacker().sources(new CodeSources().symbolDir(EXAMPLE)).threads(4).pack(file);
    Path pack = directory.resolve("pack");
    packed.write(pack);
    SampleListing listing = new SampleReader().read(pack);
    cut(file, 0);
    cut(pack, 0);

    assertBlames(file, () -> packed.write(nullOutputStream()));
    assertBlames(pack, () -> listing.write(nullOutputStream()));
  }

  /** Compiled code goes on after a fault, so a short task could end with a value that is none. */
  @Test
  void noThreadHandsOnWhatItReadPastTheEnd() throws IOException {
    Path file = directory.resolve("bytes");
    for (int faulty = 0; faulty < 8; faulty++) {
      Files.write(file, new byte[1 << 16]);
      int last = faulty;
      Runnable work =
          () -> {
            Bytes bytes = Bytes.map(file);
            cut(file, 4096);
            // A read whose value is not kept would be compiled away.
            long[] kept = new long[50_000];
            Parallel.forEach(
                4,
                kept.length,
                task -> kept[task] = bytes.u64(task == 49_999 - last ? 1 << 15 : 0));
          };
      assertBlames(file, () -> new Job().run(work));
    }
  }

  @Test
  void theCallersOwnFailuresPassUnchanged() throws IOException {
    SampleListing listing = new SampleReader().read(recording());
    Error own = new InternalError("of the caller");

    assertThatThrownBy(() ->
            listing.forEach(_ -> {
              throw own;
            }))
        .isSameAs(own);
  }
}
