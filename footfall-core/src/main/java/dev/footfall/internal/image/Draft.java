package dev.footfall.internal.image;

import org.jspecify.annotations.Nullable;

/** An address space in the making. Its changes come in order of time. */
final class Draft {
  /** A lookup goes through each ancestor that a process has had since the last exec. */
  private static final int MOST_ANCESTORS = 1024;

  final LayerBuilder mapped;
  final LayerBuilder generated;
  private final long from;
  private final @Nullable Draft parent;
  private final int ancestors;
  private @Nullable AddressSpace built;

  /** The first code that is mapped after an exec is the program's. */
  private boolean awaitsProgram;

  private @Nullable Mapping program;

  /** One that keeps its history, and looks in its parent's for what it inherited. */
  Draft(long from, @Nullable Draft parent) {
    this.from = from;
    this.parent = parent == null || parent.ancestors == MOST_ANCESTORS ? null : parent;
    ancestors = this.parent == null ? 0 : this.parent.ancestors + 1;
    program = parent == null ? null : parent.program;
    mapped = new LayerBuilder();
    generated = new LayerBuilder();
  }

  /** One that starts as {@code original} is now, and keeps no history. */
  Draft(Draft original) {
    from = CodeImage.ALWAYS;
    parent = null;
    ancestors = 0;
    program = original.program;
    awaitsProgram = original.awaitsProgram;
    mapped = new LayerBuilder(original.mapped);
    generated = new LayerBuilder(original.generated);
  }

  static Draft afterExec(long time) {
    Draft draft = new Draft(time, null);
    draft.awaitsProgram = true;
    return draft;
  }

  void map(long time, Mapping mapping) {
    mapped.add(time, mapping);
    if (awaitsProgram && mapping.executable() && mapping.object() instanceof MappedFile) {
      awaitsProgram = false;
      program = mapping;
    }
    if (mapping.executable() && !(mapping.object() instanceof AnonymousMemory)) {
      generated.hide(time, mapping.start(), mapping.end(), code -> isText(mapping, code));
    }
  }

  void keepProgramText(long time, Mapping memory) {
    Mapping text = program == null ? null : program.within(memory);
    if (text != null) {
      mapped.add(time, text);
    }
  }

  void unload(long time, Mapping code) {
    generated.unload(time, code);
  }

  /** Whether {@code mapping} has a binary's text where it meets {@code code}. */
  private static boolean isText(Mapping mapping, Mapping code) {
    boolean codeIsFirst = Long.compareUnsigned(code.start(), mapping.start()) < 0;
    return !mapping.mayHoldGeneratedCodeAt(codeIsFirst ? mapping.start() : code.start());
  }

  /** The whole history. The parent's must have been built. */
  AddressSpace build(Layer undated) {
    built =
        new AddressSpace(
            from, parent == null ? null : parent.built, mapped.build(), generated.build(), undated);
    return built;
  }

  /** A view that follows later changes. */
  AddressSpace present() {
    return new AddressSpace(from, null, mapped, generated, new LayerBuilder());
  }
}
