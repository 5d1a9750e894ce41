package dev.footfall.internal.demangle;

/** Rust's v0 mangling, printed as it is read. A back reference reads its target again. */
final class RustV0 {
  private static final int LETTERS = 26;

  /** Where a path stands, which decides how its generic arguments are spelt. */
  private enum Place {
    VALUE,
    TYPE
  }

  private final MangledText in;
  private final Budget budget = new Budget();
  private final StringBuilder out = new StringBuilder(128);
  private long boundLifetimes;

  /** Within a path that is not shown, where back references need not be followed. */
  private boolean skipping;

  private RustV0(String body) {
    in = new MangledText(body);
  }

  static String demangle(String mangled, Detail detail) {
    int dot = mangled.indexOf('.');
    int end = dot < 0 ? mangled.length() : dot;
    String path = new RustV0(mangled.substring("_R".length(), end)).symbol();
    return detail.withCloneSuffix(path, mangled.substring(end));
  }

  private String symbol() {
    path(Place.VALUE);
    if (!in.atEnd()) {
      // The crate that instantiated it.
      skipPath();
    }
    Undecodable.unless(in.atEnd());
    Budget.checkOutput(out);
    return out.toString();
  }

  private void path(Place place) {
    if (openPath(place)) {
      out.append('>');
    }
  }

  /** Prints a path, all but the {@code >} of its own arguments. Returns whether it has any. */
  private boolean openPath(Place place) {
    enter();
    boolean open = false;
    switch (in.next()) {
      case 'C' -> {
        disambiguator();
        out.append(identifier());
      }
      case 'N' -> nested(place);
      case 'M' -> implementation(false);
      case 'X' -> implementation(true);
      case 'Y' -> selfType(true);
      case 'I' -> {
        genericArguments(place);
        open = true;
      }
      case 'B' -> {
        int resume = jumpBack();
        open = !skipping && openPath(place);
        in.seek(resume);
      }
      default -> throw new Undecodable();
    }
    budget.leave();
    return open;
  }

  private void skipPath() {
    boolean wasSkipping = skipping;
    int length = out.length();
    skipping = true;
    path(Place.TYPE);
    skipping = wasSkipping;
    out.setLength(length);
  }

  private void nested(Place place) {
    char namespace = in.next();
    path(place);
    long index = disambiguator();
    String name = identifier();
    if (MangledText.isLower(namespace)) {
      out.append(name.isEmpty() ? "" : "::").append(name);
      return;
    }
    Undecodable.unless(MangledText.isUpper(namespace));
    out.append("::{");
    switch (namespace) {
      case 'C' -> out.append("closure");
      case 'S' -> out.append("shim");
      default -> out.append(namespace);
    }
    out.append(name.isEmpty() ? "" : ":").append(name);
    out.append('#').append(Long.toUnsignedString(index)).append('}');
  }

  private void implementation(boolean ofTrait) {
    disambiguator();
    skipPath();
    selfType(ofTrait);
  }

  private void selfType(boolean asTrait) {
    out.append('<');
    type();
    if (asTrait) {
      out.append(" as ");
      path(Place.TYPE);
    }
    out.append('>');
  }

  private void genericArguments(Place place) {
    path(place);
    out.append(place == Place.VALUE ? "::<" : "<");
    for (int index = 0; another(index, ", "); index++) {
      if (in.accept('L')) {
        lifetime(RustTokens.number(in));
      } else if (in.accept('K')) {
        constant();
      } else {
        type();
      }
    }
  }

  private void type() {
    enter();
    char code = in.next();
    switch (code) {
      case 'A', 'S' -> array(code == 'A');
      case 'T' -> tuple();
      case 'R', 'Q' -> reference(code == 'Q');
      case 'P', 'O' -> {
        out.append(code == 'P' ? "*const " : "*mut ");
        type();
      }
      case 'F' -> function();
      case 'D' -> traitObject();
      case 'B' -> {
        int resume = jumpBack();
        if (!skipping) {
          type();
        }
        in.seek(resume);
      }
      default -> namedType(code);
    }
    budget.leave();
  }

  private void namedType(char code) {
    String basic = RustTokens.basicType(code);
    if (basic != null) {
      out.append(basic);
    } else {
      in.seek(in.position() - 1);
      path(Place.TYPE);
    }
  }

  private void array(boolean sized) {
    out.append('[');
    type();
    if (sized) {
      out.append("; ");
      constant();
    }
    out.append(']');
  }

  private void tuple() {
    out.append('(');
    int count = types();
    out.append(count == 1 ? ",)" : ")");
  }

  private int types() {
    int count = 0;
    for (; another(count, ", "); count++) {
      type();
    }
    return count;
  }

  private void reference(boolean mutable) {
    out.append('&');
    long index = in.accept('L') ? RustTokens.number(in) : 0;
    if (index != 0) {
      lifetime(index);
      out.append(' ');
    }
    out.append(mutable ? "mut " : "");
    type();
  }

  private void function() {
    long outerLifetimes = bindLifetimes();
    out.append(in.accept('U') ? "unsafe " : "");
    if (in.accept('K')) {
      String convention = in.accept('C') ? "C" : identifier().replace('_', '-');
      out.append("extern \"").append(convention).append("\" ");
    }
    out.append("fn(");
    types();
    out.append(')');
    if (!in.accept('u')) {
      out.append(" -> ");
      type();
    }
    boundLifetimes = outerLifetimes;
  }

  private void traitObject() {
    out.append("dyn ");
    long outerLifetimes = bindLifetimes();
    for (int index = 0; another(index, " + "); index++) {
      traitWithBindings();
    }
    boundLifetimes = outerLifetimes;
    in.expect('L');
    long index = RustTokens.number(in);
    if (index != 0) {
      out.append(" + ");
      lifetime(index);
    }
  }

  private void traitWithBindings() {
    boolean open = openPath(Place.TYPE);
    while (in.accept('p')) {
      out.append(open ? ", " : "<").append(identifier()).append(" = ");
      type();
      open = true;
    }
    out.append(open ? ">" : "");
  }

  /** Prints any {@code for<'a>}, and returns how many lifetimes were bound before it. */
  private long bindLifetimes() {
    long outer = boundLifetimes;
    long count = RustTokens.optionalNumber(in, 'G');
    Undecodable.unless(count >= 0);
    for (long i = 0; i < count; i++) {
      budget.spend(1);
      Budget.checkOutput(out);
      out.append(i == 0 ? "for<" : ", ");
      boundLifetimes++;
      lifetime(1);
    }
    out.append(count > 0 ? "> " : "");
    return outer;
  }

  /** Index 0 is an erased lifetime, and 1 the one that was bound last. */
  private void lifetime(long index) {
    Undecodable.unless(index >= 0 && index <= boundLifetimes);
    long ordinal = boundLifetimes - index;
    if (index == 0) {
      out.append("'_");
    } else if (ordinal < LETTERS) {
      out.append('\'').append((char) ('a' + ordinal));
    } else {
      out.append("'z").append(ordinal - LETTERS + 1);
    }
  }

  private void constant() {
    enter();
    if (in.accept('B')) {
      int resume = jumpBack();
      if (!skipping) {
        constant();
      }
      in.seek(resume);
    } else {
      out.append(RustTokens.constant(in));
    }
    budget.leave();
  }

  /** Moves to the target of a back reference, and returns where to resume. */
  private int jumpBack() {
    int start = in.position();
    long target = RustTokens.number(in);
    Undecodable.unless(target >= 0 && target < start);
    int resume = in.position();
    budget.spend(resume - start);
    in.seek((int) target);
    return resume;
  }

  /** Whether a list goes on to element {@code index}; if so, prints what precedes it. */
  private boolean another(int index, String separator) {
    if (in.accept('E')) {
      return false;
    }
    out.append(index > 0 ? separator : "");
    return true;
  }

  private void enter() {
    budget.enter();
    Budget.checkOutput(out);
  }

  private long disambiguator() {
    return RustTokens.optionalNumber(in, 's');
  }

  private String identifier() {
    return RustTokens.identifier(in, budget);
  }
}
