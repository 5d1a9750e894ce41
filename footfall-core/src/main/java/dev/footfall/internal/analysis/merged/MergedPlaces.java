package dev.footfall.internal.analysis.merged;

import static java.util.Objects.requireNonNull;

import dev.footfall.internal.analysis.naming.NamedPlace;
import dev.footfall.internal.analysis.naming.Places;
import dev.footfall.internal.image.MappedFile;
import dev.footfall.internal.model.CodeFile;
import dev.footfall.internal.model.CodeKind;
import dev.footfall.internal.symbols.BinaryLocator;
import dev.footfall.internal.symbols.FileIdentity;
import dev.footfall.internal.symbols.RecordedFile;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;

/** Gives the places of a merge their code on this machine, so that they can be named. */
public final class MergedPlaces {
  /** What is at its path now may be any build, so only the user can say where it is. */
  private static final String UNPROVEN = "has no build id, and was not at hand when it was merged";

  private final BinaryLocator locator;
  private final Places places = Places.byIdentity();
  private final Map<BuildKey, Few> paths = new HashMap<>();
  private final Map<BuildKey, MappedFile> files = new HashMap<>();
  private final Map<NamedPlace, NamedPlace> named = new HashMap<>();

  public MergedPlaces(Merge merge, BinaryLocator locator) {
    this.locator = locator;
    for (Part part : merge.parts()) {
      part.builds.forEach((build, counts) ->
          paths.computeIfAbsent(build, _ -> new Few(BuildCounts.MOST_PATHS)).addAll(counts.paths));
    }
  }

  public Places places() {
    return places;
  }

  /** Turns a part's numbers of places into those of {@link #places}, each when it is first met. */
  public IntUnaryOperator of(Part part) {
    List<Place> all = part.places.values();
    int[] numbers = new int[all.size()]; // plus one
    return place -> {
      if (numbers[place] == 0) {
        numbers[place] = intern(all.get(place)) + 1;
      }
      return numbers[place] - 1;
    };
  }

  /** It opens no binary. */
  public CodeFile fileOf(Place place) {
    if (place instanceof Place.InBuild at) {
      FileIdentity identity = at.build().identity();
      String id = identity == null ? null : identity.buildId();
      return new CodeFile(pathsOf(at.build()).getFirst(), id, CodeKind.NATIVE);
    }
    return ((Place.Named) place).code().file();
  }

  private int intern(Place place) {
    if (place instanceof Place.InBuild at) {
      return places.intern(files.computeIfAbsent(at.build(), _ -> bestCopy(at)), at.offset());
    }
    NamedPlace code = named.computeIfAbsent(((Place.Named) place).code(), first -> first);
    return places.intern(code, code.offset());
  }

  /** The places choose among the copies of one identity. */
  private MappedFile bestCopy(Place.InBuild at) {
    int place = 0;
    for (String path : pathsOf(at.build())) {
      FileIdentity identity = at.build().identity();
      RecordedFile file = new RecordedFile(path, identity, identity == null ? UNPROVEN : null);
      place = places.intern(new MappedFile(file, locator), at.offset());
    }
    return (MappedFile) places.object(place);
  }

  private List<String> pathsOf(BuildKey build) {
    return requireNonNull(paths.get(build)).texts();
  }
}
