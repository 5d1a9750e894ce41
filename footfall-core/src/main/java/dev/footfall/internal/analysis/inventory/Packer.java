package dev.footfall.internal.analysis.inventory;

import dev.footfall.internal.analysis.jit.JitFile;
import dev.footfall.internal.analysis.naming.PlaceResolver;
import dev.footfall.internal.analysis.naming.Places;
import dev.footfall.internal.analysis.pass.Collector;
import dev.footfall.internal.analysis.pass.CurrentSample;
import dev.footfall.internal.analysis.pass.Pass;
import dev.footfall.internal.analysis.pass.RecordingSource;
import dev.footfall.internal.analysis.recording.CallStack;
import dev.footfall.internal.analysis.recording.Recording;
import dev.footfall.internal.analysis.recording.SampleFilter;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.image.CodeObject;
import dev.footfall.internal.image.KernelCode;
import dev.footfall.internal.image.MappedFile;
import dev.footfall.internal.image.Mapping;
import dev.footfall.internal.pack.PackEntry.Role;
import dev.footfall.internal.pack.PackWriter;
import dev.footfall.internal.perfdata.CpuMode;
import dev.footfall.internal.perfdata.RecordType;
import dev.footfall.internal.perfdata.Sample;
import dev.footfall.internal.symbols.Binary;
import dev.footfall.internal.symbols.KernelSymbols;
import dev.footfall.internal.symbols.PackedFiles;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Works out which files a recording needs on another machine. */
public final class Packer {
  private final Recording recording;
  private final PackWriter pack = new PackWriter();
  private boolean hasKernel;

  private Packer(Recording recording) {
    this.recording = recording;
  }

  /**
   * Collects the recording and its files, and warns of those that are missing.
   *
   * @param everyFile whether to take also the mapped code that no sample touches
   */
  public static PackWriter collect(Recording recording, boolean everyFile, int threads) {
    Packer packer = new Packer(recording);
    packer.addRecording();
    // A hardware trace can pass through any code, and only decoding it would tell which.
    boolean traced = recording.data().census().records().containsKey(RecordType.AUXTRACE);
    Set<CodeObject> sampled = sampledCode(recording, threads);
    Set<CodeObject> done = new HashSet<>();
    for (Mapping mapping : recording.image().mappings()) {
      CodeObject object = mapping.object();
      boolean wanted = sampled.contains(object) || ((everyFile || traced) && mapping.executable());
      if (wanted && done.add(object)) {
        packer.add(object);
      }
    }
    return packer.pack;
  }

  private void addRecording() {
    List<Bytes> parts = recording.data().files();
    for (int i = 0; i < parts.size(); i++) {
      pack.add(
          Role.RECORDING, "", null, parts.get(i).named(i == 0 ? "perf.data" : "data." + (i - 1)));
    }
    for (JitFile file : recording.jitFiles()) {
      pack.add(Role.JIT, String.valueOf(file.pid()), null, file.content());
    }
  }

  private void add(CodeObject object) {
    if (object instanceof MappedFile file) {
      Binary binary = file.binary();
      if (binary == null) {
        recording.diagnostics().warn(file.path() + ": not packed: " + file.whyUnnamed());
      } else {
        PackedFiles.add(pack, file.path(), file.buildId(), binary);
      }
    } else if (object instanceof KernelCode kernel && !hasKernel) {
      hasKernel = true;
      addKernel(kernel.symbols());
    }
  }

  private void addKernel(KernelSymbols symbols) {
    if (!symbols.addTo(pack)) {
      recording.diagnostics().warn(KernelCode.NAME + ": not packed: " + symbols.whyUnnamed());
    }
  }

  private static Set<CodeObject> sampledCode(Recording recording, int threads) {
    Places places = new Places();
    Pass<CurrentSample> pass = RecordingSource.pass(recording, SampleFilter.ALL, threads);
    pass.add(null, () -> new Visitor(new PlaceResolver(recording.image(), places)));
    pass.run();
    Set<CodeObject> objects = new HashSet<>();
    for (int place = 0; place < places.size(); place++) {
      objects.add(places.object(place));
    }
    return objects;
  }

  /** Resolves every address that any command could name. */
  private record Visitor(PlaceResolver resolver) implements Collector<CurrentSample> {
    @Override
    public void collect(CurrentSample recorded, long weight) {
      Sample sample = recorded.fields();
      long moment = recorded.moment();
      int pid = sample.pid();
      CallStack stack = recorded.stack();
      for (int level = 0; level < stack.depth(); level++) {
        resolver.resolve(pid, stack.mode(level), moment, stack.address(level));
      }
      for (int i = 0; i < sample.branchCount(); i++) {
        visitEither(pid, moment, sample.branchFrom(i));
        visitEither(pid, moment, sample.branchTo(i));
      }
    }

    /** A branch does not say whose address it has; the kernel's are in the upper half. */
    private void visitEither(int pid, long moment, long address) {
      resolver.resolve(pid, address < 0 ? CpuMode.KERNEL : CpuMode.USER, moment, address);
    }
  }
}
