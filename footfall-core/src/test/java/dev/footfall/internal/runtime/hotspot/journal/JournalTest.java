package dev.footfall.internal.runtime.hotspot.journal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.footfall.Warning.Severity;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.image.CodeImage;
import dev.footfall.internal.image.CodeImageBuilder;
import dev.footfall.internal.image.Mapping;
import dev.footfall.internal.isa.Aarch64Machine;
import dev.footfall.internal.linux.Host;
import dev.footfall.internal.model.SourceFrame;
import dev.footfall.internal.runtime.StaleException;
import dev.footfall.internal.runtime.hotspot.Blob;
import dev.footfall.internal.runtime.hotspot.BlobCode;
import dev.footfall.internal.runtime.hotspot.Bytecodes;
import dev.footfall.internal.runtime.hotspot.HotSpot;
import dev.footfall.internal.runtime.hotspot.InlineScope;
import dev.footfall.internal.runtime.hotspot.JavaMethod;
import dev.footfall.internal.runtime.hotspot.JavaMethod.Line;
import dev.footfall.internal.runtime.hotspot.ScopeTable;
import dev.footfall.internal.runtime.hotspot.journal.RecordedJvms.Load;
import dev.footfall.internal.runtime.hotspot.stack.ImageOfJvms;
import dev.footfall.internal.runtime.hotspot.stack.JavaFrames;
import dev.footfall.internal.runtime.hotspot.stack.Port;
import dev.footfall.internal.unwind.Abi;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class JournalTest {
  private static final int PID = 7;
  private static final List<BlobCode> OWN_CODE = copyOwnCode();
  private static final byte[] SMALL_JOURNAL =
      write(OWN_CODE.stream().filter(c -> c.scopes().size() > 3).limit(4).toList());

  @Test
  void realCodeComesBackAsItWas() {
    List<Load> loads = JournalReader.read(Bytes.of("journal", write(OWN_CODE)), new Diagnostics());
    assertThat(loads).hasSameSizeAs(OWN_CODE).hasSizeGreaterThan(100);
    for (int i = 0; i < loads.size(); i++) {
      BlobCode written = OWN_CODE.get(i);
      BlobCode read = (BlobCode) loads.get(i).mapping().object();
      assertThat(read.blob()).isEqualTo(written.blob());
      assertThat(read.text().bytes()).isEqualTo(written.text().bytes());
      assertThat(read.routines()).isEqualTo(written.routines());
      assertThat(read.catchOffsets()).isEqualTo(written.catchOffsets());
      for (int place = 0; place < written.scopes().size(); place++) {
        assertThat(read.scopes().end(place)).isEqualTo(written.scopes().end(place));
        assertThat(read.scopes().scope(place)).isEqualTo(written.scopes().scope(place));
      }
    }
  }

  @Test
  void aReusedAddressNamesEachOwnerInItsTime() {
    JournalWriter writer = new JournalWriter(JournalWriter.Detail.ALL_CODE);
    List<Line> lines = List.of(new Line(4, 12), new Line(0, 10));
    writer.bytecodes(
        PID, 0, new Bytecodes(new JavaMethod("A.a", "()V", "A.java", lines), 8, 100, 9));
    writer.bytecodes(PID, 50, new Bytecodes(new JavaMethod("B.b", "()V", null, lines), 8, 100, 9));
    CodeImageBuilder builder = new CodeImageBuilder();
    RecordedJvms.read(Bytes.of("journal", writer.take()), new Diagnostics()).addTo(builder);
    CodeImage image = builder.build();

    assertThat(framesAt(image, 49, 103))
        .containsExactly(new SourceFrame("A.a", "A.java", 10, false).asInterpreted());
    assertThat(framesAt(image, 50, 104))
        .containsExactly(new SourceFrame("B.b", null, 12, false).asInterpreted());
  }

  @Test
  void whatIsGoneHasNoNameFromThenOn() {
    JournalWriter writer = new JournalWriter(JournalWriter.Detail.ALL_CODE);
    BlobCode code = OWN_CODE.getFirst();
    long start = code.blob().start();
    Bytecodes method = new Bytecodes(new JavaMethod("A.a", "()V", null, List.of()), 8, 100, 9);
    writer.code(PID, 0, code);
    writer.bytecodes(PID, 0, method);
    writer.codeGone(PID, 30, start, code.blob().end());
    writer.methodGone(PID, 40, method.handle());
    CodeImage image =
        RecordedJvms.read(Bytes.of("journal", writer.take()), new Diagnostics()).unwindingImage();

    assertThat(framesAt(image, 29, start)).isNotEmpty();
    assertThat(framesAt(image, 30, start)).isEmpty();
    assertThat(framesAt(image, 39, method.handle())).isNotEmpty();
    assertThat(framesAt(image, 40, method.handle())).isEmpty();
  }

  @Test
  void whatIsGoneIsStoredAsTheManualSays() {
    JournalWriter writer = new JournalWriter(JournalWriter.Detail.ALL_CODE);
    writer.codeGone(PID, 30, 16, 48);
    writer.methodGone(PID, 40, 8);
    assertThat(writer.take()).containsExactly(5, 4, PID, 30, 16, 48, 6, 3, PID, 40, 8);
  }

  @Test
  void aCutJournalKeepsItsWholeEntries() {
    Diagnostics diagnostics = new Diagnostics();
    byte[] cut = Arrays.copyOf(SMALL_JOURNAL, SMALL_JOURNAL.length - 1);
    assertThat(JournalReader.read(Bytes.of("journal", cut), diagnostics)).hasSize(3);
    assertThat(diagnostics.messages())
        .singleElement()
        .matches(m -> m.severity() == Severity.DAMAGE);
  }

  @Test
  void inliningDeeperThanAnyCompilersIsDamage() {
    JavaMethod method = new JavaMethod("A.a", "()V", null, List.of());
    InlineScope scope = null;
    for (int depth = 0; depth < 2000; depth++) {
      scope = new InlineScope(method, 0, scope);
    }
    BlobCode real = OWN_CODE.getFirst();
    ScopeTable scopes = new ScopeTable(new int[] {1}, new InlineScope[] {scope}, false);
    byte[] journal =
        write(List.of(new BlobCode(real.blob(), real.text(), scopes, List.of(), List.of())));
    Diagnostics diagnostics = new Diagnostics();

    assertThat(JournalReader.read(Bytes.of("journal", journal), diagnostics)).isEmpty();
    assertThat(diagnostics.texts()).singleElement().asString().contains("more than 1024 deep");
  }

  @Property(seed = "4", tries = 300)
  void damagedCodeIsReadAndUnwoundWithoutFailing(@ForAll long seed) {
    Random random = new Random(seed);
    byte[] damaged = SMALL_JOURNAL.clone();
    for (int i = 0; i < 3; i++) {
      damaged[random.nextInt(damaged.length)] = (byte) random.nextInt();
    }
    CodeImage image =
        RecordedJvms.read(Bytes.of("journal", damaged), new Diagnostics()).unwindingImage();
    Abi abi = random.nextBoolean() ? Abi.X86_64 : Abi.AARCH64;
    JavaFrames frames = new JavaFrames(new ImageOfJvms(image), Port.of(abi));
    for (Mapping mapping : image.mappings()) {
      long pc = mapping.start() + random.nextInt(64);
      long[] registers = random.longs(Aarch64Machine.REGISTER_COUNT).toArray();
      JavaFrames.Finding found =
          frames.examine(PID, 1, pc, random.nextBoolean(), i -> registers[i], _ -> pc);
      if (found != null) {
        assertThat(found.place()).isIn(JavaFrames.NO_PLACE, pc - 1, pc);
      }
      assertThat(mapping.object().frames(mapping.offsetOf(pc))).doesNotContainNull();
    }
  }

  @Property(seed = "5", tries = 300)
  void damagedOutlinesAreReadAndNamedWithoutFailing(@ForAll long seed) {
    JournalWriter writer = new JournalWriter(JournalWriter.Detail.NAMES);
    SourceFrame outer = new SourceFrame("p.A.a", "p/A.java", 3, false);
    int outline = writer.outline(PID, 0, 100, 50, Outline.Kind.MACHINE_CODE, outer);
    writer.place(outline, 4, 9, List.of(new SourceFrame("p.A.b", null, 8, true), outer));
    byte[] damaged = writer.take();
    Random random = new Random(seed);
    damaged[random.nextInt(damaged.length)] = (byte) random.nextInt();

    CodeImageBuilder image = new CodeImageBuilder();
    RecordedJvms.read(Bytes.of("journal", damaged), new Diagnostics()).addTo(image);
    for (Mapping mapping : image.build().mappings()) {
      long size = mapping.object() instanceof Outline ? mapping.end() - mapping.start() : 0;
      for (int offset = 0; offset < Math.min(50, size); offset++) {
        assertThat(mapping.object().frames(offset).getLast().inlined()).isFalse();
      }
    }
  }

  private static List<SourceFrame> framesAt(CodeImage image, long time, long address) {
    Mapping mapping = image.resolve(PID, time, address).mapping();
    return mapping.object().frames(mapping.offsetOf(address));
  }

  private static byte[] write(List<BlobCode> codes) {
    JournalWriter writer = new JournalWriter(JournalWriter.Detail.ALL_CODE);
    codes.forEach(code -> writer.code(PID, 0, code));
    return writer.take();
  }

  private static List<BlobCode> copyOwnCode() {
    List<BlobCode> codes = new ArrayList<>();
    try (HotSpot jvm = HotSpot.open(Host.processId())) {
      List<Blob> blobs = jvm.blobs();
      for (int i = 0; i < blobs.size(); i += 1 + blobs.size() / 500) {
        try {
          codes.add(jvm.copy(blobs.get(i)));
        } catch (StaleException freedMeanwhile) {
          // This JVM goes on compiling.
        }
      }
    }
    return codes;
  }
}
