// What the manual's C# may take for granted: a game's own objects.
using Tapsight;

public abstract class Snippet
{
    public interface IWallet { int Coins { get; } }
    public interface ILevel { bool IsOpen { get; } bool IsAnimating { get; } }

    public void Run(IWallet wallet, ILevel level, BoardGrid grid, Cell[] cells)
    {
        // SNIPPET
    }
}
