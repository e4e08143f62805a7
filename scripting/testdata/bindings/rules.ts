export function price(each: number, count: number): number {
  return each * count;
}
