instructions: >-
  Choose the one policy area that the text is mainly about, whatever position it takes. Go by the
  substance of the policy, not by who is affected or how it is paid for. The areas and their numbers
  are the major topics of the Comparative Agendas Project; the short definitions are not the project's own.
variables:
  - name: topic
    question: Which policy area is the text mainly about?
    categories:
      - {name: 1 Macroeconomics, definition: "The economy as a whole: growth, inflation, unemployment, taxes and the budget."}
      - {name: 2 Civil rights, definition: "Discrimination, voting rights, free speech and privacy."}
      - {name: 3 Health, definition: "Hospitals, health insurance, medicines and the prevention of disease."}
      - {name: 4 Agriculture, definition: "Farming, fishing, farm subsidies and food safety."}
      - {name: 5 Labour, definition: "Wages, working conditions, unions, job training and workplace pensions."}
      - {name: 6 Education, definition: "Schools, universities, teachers and students."}
      - {name: 7 Environment, definition: "Pollution, waste, climate and the protection of nature."}
      - {name: 8 Energy, definition: "Electricity, oil, gas, coal, nuclear power and renewables."}
      - {name: 9 Immigration, definition: "Immigrants, refugees and citizenship."}
      - {name: 10 Transport, definition: "Roads, railways, aviation, shipping and public transport."}
      - {name: 12 Law and crime, definition: "Police, courts, prisons, crime and family law."}
      - {name: 13 Social welfare, definition: "Help for poor, old and disabled people, and child care."}
      - {name: 14 Housing, definition: "Homes, rents, homelessness, and urban and rural development."}
      - {name: 15 Domestic commerce, definition: "Banks, companies, competition and consumer protection."}
      - {name: 16 Defence, definition: "Armed forces, weapons, alliances and military operations."}
      - {name: 17 Technology, definition: "Science, space, telecommunications and broadcasting."}
      - {name: 18 Foreign trade, definition: "Trade agreements, tariffs, exports and exchange rates."}
      - {name: 19 International affairs, definition: "Diplomacy, foreign aid and international organisations."}
      - {name: 20 Government operations, definition: "The civil service, elections, and how government itself is run."}
      - {name: 21 Public lands, definition: "Parks, public land and water, and indigenous affairs."}
      - {name: 23 Culture, definition: "The arts, heritage and cultural policy."}
      - {name: No policy content, definition: "Greetings, thanks and anything else that concerns no policy."}
