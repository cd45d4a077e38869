always: common/basics
screens: {map: screens/map}
capabilities: {match3: capabilities/match3}
