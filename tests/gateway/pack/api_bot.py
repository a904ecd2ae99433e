from turnwire.gateway.bot import Bot


class FirstMove(Bot):
    def move_requested(self):
        return self.legal_moves[0]


if __name__ == "__main__":
    FirstMove.main()
