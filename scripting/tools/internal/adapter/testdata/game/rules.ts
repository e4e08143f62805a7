export function double(n: number): number {
  const twice = n * 2; // double
  return twice; // double returns
}
