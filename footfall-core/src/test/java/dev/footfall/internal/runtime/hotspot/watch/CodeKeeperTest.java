package dev.footfall.internal.runtime.hotspot.watch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.image.CodeImage;
import dev.footfall.internal.image.CodeImageBuilder;
import dev.footfall.internal.image.CodeObject;
import dev.footfall.internal.image.Mapping;
import dev.footfall.internal.model.SourceFrame;
import dev.footfall.internal.runtime.hotspot.BlobCode;
import dev.footfall.internal.runtime.hotspot.HotSpot;
import dev.footfall.internal.runtime.hotspot.Reuse;
import dev.footfall.internal.runtime.hotspot.journal.JournalWriter;
import dev.footfall.internal.runtime.hotspot.journal.RecordedJvms;
import dev.footfall.testing.JavaFixtures;
import dev.footfall.testing.Tools;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a journal of names says, against whole copies of the code of a JVM that stands still. */
class CodeKeeperTest {
  private static Process target;
  private static HotSpot jvm;
  private static List<BlobCode> codes;
  private static List<BlobCode> methods;

  private final int pid = (int) target.pid();
  private final JournalWriter journal = new JournalWriter(JournalWriter.Detail.NAMES);
  private final CodeKeeper keeper = new CodeKeeper(pid, 0, jvm, journal, true);

  @BeforeAll
  static void start(@TempDir Path classes) throws IOException {
    JavaFixtures.compile("Rests", classes);
    String java = Tools.jdk(25).resolve("bin/java").toString();
    target = new ProcessBuilder(java, "-Xbatch", "-cp", classes.toString(), "Rests").start();
    assertThat(target.inputReader().readLine()).isEqualTo("resting");
    jvm = HotSpot.open((int) target.pid());
    codes =
        jvm.blobs().stream()
            .filter(blob -> blob.size() > 0 && (blob.compilation() != null || blob.holdsRoutines()))
            .map(jvm::copy)
            .toList();
    methods = codes.stream().filter(code -> code.scopes().size() > 3).toList();
    assertThat(methods).hasSizeGreaterThan(20);
  }

  @AfterAll
  static void stop() {
    target.destroyForcibly();
    jvm.close();
  }

  @Test
  void aSampledAddressHasTheFramesThatTheWholeCodeGives() {
    Random random = new Random(1);
    keeper.beginRound(Reuse.now());
    List<int[]> offsets =
        codes.stream().map(code -> random.ints(30, 0, code.blob().size()).toArray()).toList();
    for (int i = 0; i < codes.size(); i++) {
      for (int offset : offsets.get(i)) {
        keeper.keepName(codes.get(i).blob().start() + offset, false);
      }
    }
    CodeImage image = endFile();

    int inlined = 0;
    for (int i = 0; i < codes.size(); i++) {
      for (int offset : offsets.get(i)) {
        List<SourceFrame> frames = framesAt(image, codes.get(i).blob().start() + offset);
        assertThat(frames).isEqualTo(codes.get(i).frames(offset));
        inlined += frames.size() - 1;
      }
    }
    assertThat(inlined).isGreaterThan(100);
  }

  @Test
  void onlyWhatManySamplesHitKeepsItsCode() {
    BlobCode hot = methods.get(0);
    BlobCode cold = methods.get(1);
    BlobCode caller = methods.get(2);
    keeper.beginRound(Reuse.now());
    for (int sample = 0; sample < 10_000; sample++) {
      keeper.keepName((sample % 1000 == 999 ? cold : hot).blob().start(), true);
      keeper.keepName(caller.blob().start(), false);
    }
    CodeImage image = endFile();

    BlobCode kept = (BlobCode) objectAt(image, hot);
    assertThat(kept.text().bytes()).isEqualTo(hot.text().bytes());
    assertThat(kept.scopes().size()).isEqualTo(hot.scopes().size());
    assertThat(objectAt(image, cold).whyNoCode()).isNotNull();
    assertThat(objectAt(image, caller).whyNoCode()).isNotNull();
  }

  @Test
  void eachFileHasWhatItsOwnSamplesNeedAndNoMore() {
    BlobCode inBoth = methods.get(0);
    BlobCode inFirst = methods.get(1);
    int offset = inBoth.scopes().end(2) - 1;
    keeper.beginRound(Reuse.now());
    keeper.keepName(inFirst.blob().start(), true);
    keeper.keepName(inBoth.blob().start() + offset, true);
    endFile();
    keeper.beginRound(Reuse.now());
    keeper.keepName(inBoth.blob().start() + offset, true);
    CodeImage second = endFile();

    assertThat(framesAt(second, inBoth.blob().start() + offset)).isEqualTo(inBoth.frames(offset));
    assertThat(framesAt(second, inFirst.blob().start())).isEmpty();
  }

  @Test
  void aFileThatBeginsWithinARoundKeepsItsFirstNames() {
    keeper.beginRound(Reuse.now());
    codes.forEach(code -> keeper.keepName(code.blob().start(), false));
    endFile();
    codes.forEach(code -> keeper.keepName(code.blob().start(), false));
    keeper.beginRound(Reuse.now());
    CodeImage second = endFile();

    for (BlobCode code : codes) {
      assertThat(framesAt(second, code.blob().start())).isEqualTo(code.frames(0));
    }
  }

  private CodeImage endFile() {
    Diagnostics diagnostics = new Diagnostics();
    CodeImageBuilder image = new CodeImageBuilder();
    RecordedJvms.read(Bytes.of("journal", journal.take()), diagnostics).addTo(image);
    assertThat(diagnostics.messages()).isEmpty();
    journal.beginFile();
    return image.build();
  }

  private CodeObject objectAt(CodeImage image, BlobCode code) {
    return image.resolve(pid, Reuse.now(), code.blob().start()).mapping().object();
  }

  private List<SourceFrame> framesAt(CodeImage image, long address) {
    Mapping mapping = image.resolve(pid, Reuse.now(), address).mapping();
    return mapping.object().frames(mapping.offsetOf(address));
  }
}
