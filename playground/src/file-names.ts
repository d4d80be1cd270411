// What a spec calls a file. This goes by the text alone, since the spec may have a mistake in it, or
// be from a link and not to be compiled yet.

const PATH = /\b(?:load\s*\(|import)\s*"([^"\n]+)"/g;
const PARAM = /^[ \t]*param\s+([^\s=]+)\s*=/gm;

/** A browser gives a file's name without its folder, so that is taken from where the spec names it. */
export function pathIn(text: string, fileName: string): string | undefined {
  const paths = captured(text, PATH);
  return closest(paths, fileName) ?? closest(paths, fileName, (path) => path.replace(/.*\//, ""));
}

/** The param that a file is named after. */
export function paramIn(text: string, fileName: string): string | undefined {
  return closest(captured(text, PARAM), fileName.replace(/\.[^.]*$/, ""));
}

/** The compiler composes the accents in a spec. */
function captured(text: string, pattern: RegExp): string[] {
  return [...text.normalize().matchAll(pattern)].map((match) => match[1] ?? "");
}

/** Windows and macOS ignore the case of a file's name, and macOS takes its accents apart. */
function closest(known: string[], name: string, nameOf = (each: string): string => each): string | undefined {
  const wanted = name.normalize();
  return (
    known.find((each) => nameOf(each) === wanted) ??
    known.find((each) => nameOf(each).toLowerCase() === wanted.toLowerCase())
  );
}
