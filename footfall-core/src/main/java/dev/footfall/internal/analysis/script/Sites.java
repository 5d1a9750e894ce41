package dev.footfall.internal.analysis.script;

import dev.footfall.internal.analysis.naming.PlaceResolver;
import dev.footfall.internal.analysis.naming.Places;
import dev.footfall.internal.analysis.naming.Symbolizer;
import dev.footfall.internal.analysis.recording.Recording;
import dev.footfall.internal.analysis.stacks.StackOptions;
import dev.footfall.internal.diagnostics.Text;
import dev.footfall.internal.image.AnonymousMemory;
import dev.footfall.internal.image.CodeObject;
import dev.footfall.internal.image.KernelCode;
import dev.footfall.internal.image.MappedFile;
import dev.footfall.internal.model.script.Site;
import dev.footfall.internal.model.stacks.Frame;
import dev.footfall.internal.perfdata.CpuMode;
import dev.footfall.internal.symbols.Binary;
import dev.footfall.internal.symbols.Symbol;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Names each distinct address once. DWARF is read only where lines or inlined frames are shown. */
final class Sites {
  /** What an address is, which decides how it is named. */
  enum Use {
    INSTRUCTION(0),
    /** Named by the call before it, which may be the last instruction of its function. */
    RETURN_ADDRESS(1),
    UNWOUND(2),
    DATA(3);

    private static final int COUNT = 4;

    private final int slot;

    Use(int slot) {
      this.slot = slot;
    }

    private int pastInstruction() {
      return this == RETURN_ADDRESS ? 1 : 0;
    }
  }

  private final Places places = new Places();
  private final PlaceResolver resolver;
  private final Symbolizer symbolizer;
  private final FileNames fileNames;
  private final boolean sourceLines;
  private final boolean inlineUnwound;
  private final boolean inlineAll;
  private @Nullable Site[] sites = new Site[1 << 12];

  Sites(Recording recording, ScriptOptions options, boolean sourceLines) {
    StackOptions stacks = options.stacks();
    this.resolver = new PlaceResolver(recording.image(), places);
    this.symbolizer = new Symbolizer(true, stacks.demangle());
    this.fileNames = new FileNames(recording.data());
    this.sourceLines = sourceLines;
    this.inlineUnwound = stacks.inline();
    this.inlineAll = stacks.inline() && options.shows(ScriptOptions.Extra.ALL_INLINED_FRAMES);
  }

  Site at(int pid, CpuMode mode, long moment, long address, Use use) {
    return at(resolver.resolve(pid, mode, moment, address - use.pastInstruction()), use);
  }

  /** A frame that has a name and no address. */
  Site of(CodeObject marker) {
    return at(places.intern(marker, 0), Use.INSTRUCTION);
  }

  private Site at(int place, Use use) {
    int number = place * Use.COUNT + use.slot;
    if (number >= sites.length) {
      sites = Arrays.copyOf(sites, 2 * number);
    }
    Site site = sites[number];
    if (site == null) {
      site = name(number, places.object(place), places.offset(place), use);
      sites[number] = site;
    }
    return site;
  }

  CodeObject objectOf(Site site) {
    return places.object(site.number() / Use.COUNT);
  }

  /** Every function at a site, whether or not inlined ones are shown. */
  List<Frame> framesOf(Site site) {
    return symbolizer.locate(objectOf(site), places.offset(site.number() / Use.COUNT)).frames();
  }

  private Site name(int number, CodeObject object, long offset, Use use) {
    CodeObject.Extent symbol = object.symbolAt(offset);
    if (symbol == null && use == Use.DATA) {
      symbol = variableAt(object, offset);
    }
    long shown = offset + use.pastInstruction();
    String function = symbol == null ? null : symbolizer.nameOf(symbol.name());
    boolean inline = inlineAll || (inlineUnwound && use == Use.UNWOUND);
    return new Site(
        number,
        fileNames.of(object),
        function,
        object instanceof MappedFile ? shown : -1,
        symbol == null ? 0 : shown - symbol.offset(),
        use != Use.DATA && (inline || sourceLines)
            ? levels(object, offset, shown, function, inline)
            : List.of(new Site.Level(function, null)));
  }

  private List<Site.Level> levels(
      CodeObject object, long offset, long shown, @Nullable String function, boolean inline) {
    List<Frame> frames = symbolizer.locate(object, offset).frames();
    List<Site.Level> levels = new ArrayList<>();
    for (int i = 0; inline && i < frames.size() - 1; i++) {
      levels.add(new Site.Level(frames.get(i).function(), source(frames.get(i), object, shown)));
    }
    Frame line = inline ? frames.getLast() : frames.getFirst();
    levels.add(new Site.Level(function, source(line, object, shown)));
    return List.copyOf(levels);
  }

  private @Nullable String source(Frame frame, CodeObject object, long offset) {
    if (!sourceLines) {
      return null;
    }
    String file = frame.sourceFile();
    if (file != null) {
      return Text.baseName(file) + ":" + frame.line();
    }
    if (object instanceof MappedFile mapped) {
      Binary binary = mapped.binary();
      long linked = binary == null ? -1 : binary.linkAddress(offset);
      return bareAddress(object, linked == -1 ? offset : linked);
    }
    boolean hasAddresses = object instanceof KernelCode || object instanceof AnonymousMemory;
    return hasAddresses ? bareAddress(object, offset) : null;
  }

  private static String bareAddress(CodeObject object, long address) {
    return Text.baseName(object.path()) + "[" + Long.toHexString(address) + "]";
  }

  private static CodeObject.@Nullable Extent variableAt(CodeObject object, long offset) {
    Binary binary = object instanceof MappedFile file ? file.binary() : null;
    long address = binary == null ? -1 : binary.linkAddress(offset);
    Symbol variable = binary == null || address == -1 ? null : binary.dataAt(address);
    return variable == null
        ? null
        : new CodeObject.Extent(
            variable.name(), offset - (address - variable.address()), variable.size());
  }
}
