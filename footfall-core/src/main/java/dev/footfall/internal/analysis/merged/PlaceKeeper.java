package dev.footfall.internal.analysis.merged;

import dev.footfall.internal.analysis.naming.NamedPlace;
import dev.footfall.internal.analysis.naming.Places;
import dev.footfall.internal.diagnostics.Text;
import dev.footfall.internal.image.CodeObject;
import dev.footfall.internal.image.GeneratedCode;
import dev.footfall.internal.image.MappedFile;
import dev.footfall.internal.model.CodeFile;
import dev.footfall.internal.model.CodeKind;
import dev.footfall.internal.model.SourceFrame;
import dev.footfall.internal.runtime.known.Runtimes;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.IntUnaryOperator;

/** Turns one input's places into those of its {@link Part}. Not thread-safe. */
public final class PlaceKeeper {
  private final Part part;
  private final Identities identities;
  private final IdentityHashMap<CodeObject, Optional<BuildKey>> builds = new IdentityHashMap<>();

  public PlaceKeeper(Part part, Identities identities) {
    this.part = part;
    this.identities = identities;
  }

  /** From the input's numbers to the part's. Only the places that are asked for are kept. */
  public IntUnaryOperator of(Places input) {
    int[] numbers = new int[input.size()]; // plus one
    return place -> {
      if (numbers[place] == 0) {
        numbers[place] = part.places.intern(keep(input.object(place), input.offset(place))) + 1;
      }
      return numbers[place] - 1;
    };
  }

  private Place keep(CodeObject code, long offset) {
    Optional<BuildKey> build =
        code instanceof MappedFile file
            ? builds.computeIfAbsent(file, _ -> buildOf(file))
            : Optional.empty();
    if (build.isPresent()) {
      return new Place.InBuild(build.get(), offset);
    }
    List<SourceFrame> names = code.frames(offset);
    // A JIT dump lies wherever its recording has been moved.
    String path = code instanceof GeneratedCode ? Text.baseName(code.path()) : code.path();
    // An address in a JIT's code or in a kernel means nothing on another run.
    boolean isFileOffset =
        names.isEmpty() && code.kind() == CodeKind.NATIVE && code.path().startsWith("/");
    return new Place.Named(
        new NamedPlace(
            new CodeFile(path, code.buildId(), code.kind()),
            isFileOffset ? offset : 0,
            names,
            names.isEmpty() ? Runtimes.whyUnnamed(code) : ""));
  }

  /** The vDSO is named now, since only the recording holds it. So is a file that was damaged. */
  private Optional<BuildKey> buildOf(MappedFile file) {
    BuildKey build = file.path().startsWith("[") ? null : identities.buildOf(file);
    if (build == null || (build.identity() == null && file.binary() != null)) {
      return Optional.empty();
    }
    part.build(build).paths.add(file.path());
    return Optional.of(build);
  }
}
